package sheets

import (
	"runtime"
	"strings"
	"testing"
	"unsafe"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFilesPastALimitAreRefused(t *testing.T) {
	useShared := headerXML + strings.Repeat(`<row><c t="s"><v>0</v></c><c><v>1</v></c></row>`, 5000)
	shared := func(size int) string { return "<si><t>" + strings.Repeat("a", size) + "</t></si>" }
	inline := func(content string) []byte { return rawWorkbook(t, headerXML+"<row>"+content+"</row>", "") }
	huge := strings.Repeat("a", 3<<20)
	for name, test := range map[string]struct {
		file []byte
		want string
	}{
		"a huge shared string in many rows":  {rawWorkbook(t, useShared, shared(1<<20)), "larger than 256 KB"},
		"a large shared string in many rows": {rawWorkbook(t, useShared, shared(200<<10)), "more than 200 MB of text"},
		"millions of empty shared strings":   {rawWorkbook(t, useShared, strings.Repeat("<si/>", maxSharedStrings+1)), "more than 5000000 different texts"},
		"a huge cell in a workbook":          {inline(`<c t="str"><v>` + huge + "</v></c>"), "larger than 256 KB"},
		"a huge cell in many runs":           {inline("<c><is>" + strings.Repeat("<r><t>abc</t></r>", 100_000) + "</is></c>"), "larger than 256 KB"},
		"a huge tag":                         {inline(`<c r="` + huge + `"/>`), "larger than 256 KB"},
		"a huge row in a workbook":           {inline(strings.Repeat(`<c t="str"><v>`+huge[:200<<10]+"</v></c>", 6)), "line 2 is larger than 1 MB"},
		"deeply nested tags":                 {inline(strings.Repeat("<a>", 1000)), "nested more than 64 deep"},
		"a cell in column XFD":               {inline(`<c r="XFD2"><v>1</v></c>`), "more than 2000 columns"},
		"endless empty cells":                {inline(strings.Repeat("<c/>", 20_000)), "more than 2000 columns"},
		"a row far below the last":           {rawWorkbook(t, headerXML+`<row r="999999999"/>`, ""), "more than 2000000 rows"},

		"a huge line of commas":  {[]byte("name,score\n" + strings.Repeat(",", 2<<20)), "line 2 is larger than 1 MB"},
		"a long line of commas":  {[]byte("name,score\n" + strings.Repeat(",", 20_000)), "more than 2000 columns"},
		"a huge cell":            {[]byte("name,score\n\"" + huge + "\",1"), "line 2 is larger than 1 MB"},
		"a large cell":           {[]byte("name,score,note\nAnn,1," + huge[:300<<10]), "larger than 256 KB"},
		"too many columns":       {[]byte("name,score" + strings.Repeat(",x", maxColumns)), "more than 2000 columns"},
		"millions of blank rows": {[]byte("name,score\n" + strings.Repeat(strings.Repeat("\n", 500_000)+"Ann,1\n", 11)), "more than 2000000 rows"},
		"a huge JSON value":      {[]byte("[\n" + `{"name":"` + huge + `"}]`), "line 2 is larger than 1 MB"},
		"deeply nested JSON":     {[]byte(`[{"detail":` + strings.Repeat("[", 20_000)), "nested too deeply"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := ReadScores(test.file, quizIn(shanghai), Choices{})
			assert.ErrorContains(t, err, test.want)
		})
	}
}

func TestRealSheetsAreWithinTheLimits(t *testing.T) {
	note := strings.Repeat("字", 50_000)
	wantScores(t, "name,score,note"+strings.Repeat(",", maxWidth-3)+"\nAnn,1,"+note, "Ann//1")
	wantScores(t, rawWorkbook(t, headerXML+`<row><c t="str"><v>Ann</v></c><c><v>1</v></c><c r="XFD2" s="1"/></row>`, ""), "Ann//1")
	wantScores(t, "name,score\n"+note+",1", "2: cell_too_long")
}

func TestResultsTakeOnlySoManyRows(t *testing.T) {
	results := &Results{header: &header{want: &request{}}}
	for range maxRows - 1 {
		results.rows.Add(nil)
	}
	require.NoError(t, results.add(&Row{}, problem{}))
	require.ErrorContains(t, results.add(&Row{}, problem{}), "more than 2000000 rows")
}

func TestResultsDoNotHoldTheUpload(t *testing.T) {
	for _, file := range []string{"name,score\nAnn,1\nBo,2", `[{"name":"Ann","score":1}]`, string(workbookOf(t, []any{"name", "score"}, []any{"Ann", 1}))} {
		upload := append(make([]byte, 0, 1<<16), file...)
		held := weak.Make(&upload[0])
		results := must(ReadScores(upload, quizIn(shanghai), Choices{}))
		row, arena := results.Row(0), weak.Make(unsafe.StringData(results.rows.At(0)))
		runtime.GC()
		runtime.GC() // archive/zip keeps its last reader in a pool, which outlives one collection
		assert.Nil(t, held.Value())
		runtime.KeepAlive(results)
		runtime.GC()
		assert.Nil(t, arena.Value())
		assert.Equal(t, "Ann", row.Name)
	}
}
