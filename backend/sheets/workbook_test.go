package sheets

import (
	"archive/zip"
	"bytes"
	"io"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestWorkbookCells(t *testing.T) {
	const second, minute = 1.0 / 86400, 1.0 / 1440
	wantScores(t, workbookOf(t,
		[]any{"name", "score", "time_spent", "submitted_at"},
		[]any{"noise", formatted{0.1 + 0.2, 0}, formatted{75.1 - 0.1, 2}},
		[]any{"rounded for display", formatted{1234.5678, 3}, formatted{12.5, `0" seconds"`}},
		[]any{"colours", formatted{-1.234, `[Magenta]0.0;[Red]-0.0`}, formatted{0.5, `General"s"`}},
		[]any{"percent", formatted{0.875, 9}, formatted{75.25 * second, 47}},
		[]any{"as shown", 1, formatted{75 * minute, 20}},
		[]any{"hours", 1, formatted{1.5, "[h]:mm:ss"}, formatted{46095.5 + 0.999*second, 22}},
		[]any{"text in a time cell", 1, formatted{10 * second, `m"分"s"秒"`}, formatted{46095, `[$-804]yyyy"年"m"月"d"日"`}},
		[]any{formatted{7, "000"}, 1},
		[]any{"'=kept", 1},
		[]any{formatted{46082, 16}, 1},
		[]any{"date for a score", formatted{46082, 14}},
		[]any{"date for a time", 1, formatted{46082, 14}},
		[]any{"time for a date", 1, 1, formatted{0.5, 21}},
		[]any{"yes", true},
		[]any{"too long for Excel", formatted{1<<53 - 1, 0}},
	),
		"noise//0.3/75", "rounded for display//1234.5678/12.5", "colours//-1.234/0.5", "percent//87.5/75.25",
		"as shown//1/75", "hours//1/129600/2026-03-14T04:00:00.999Z", "text in a time cell//1/10/2026-03-13T16:00:00Z",
		"007//1", "'=kept//1", "11: cell_not_text", "12: cell_not_number", "13: cell_not_duration", "14: cell_not_date",
		"15: cell_not_number", "16: cell_shortened")
}

func TestWorkbookFrom1904(t *testing.T) {
	book := excelize.NewFile()
	check(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}))
	fillWorksheet(t, book, "Sheet1", []any{"name", "score", "date"}, []any{"Ann", 1, formatted{46095.5 - 1462, 22}})
	wantScores(t, saved(book), "Ann//1//2026-03-14T04:00:00Z")
}

func TestRowsFarApart(t *testing.T) {
	book := excelize.NewFile()
	sheet := must(book.NewStreamWriter("Sheet1"))
	check(t, sheet.SetRow("B3", []any{"name", "score"}))
	check(t, sheet.SetRow("B9", []any{"Ann", "many"}))
	check(t, sheet.SetRow("B1048576", []any{"Bo", "few"}))
	check(t, sheet.Flush())
	wantScores(t, saved(book), "9: cell_not_number", "1048576: cell_not_number")
}

func TestMergedCellsCountForEachRow(t *testing.T) {
	book := excelize.NewFile()
	fillWorksheet(t, book, "Sheet1", []any{"department", "name", "score"},
		[]any{"HR", "Ann", 1}, []any{nil, "Bo", 2}, []any{nil, "Cy", 3})
	check(t, book.MergeCell("Sheet1", "A2", "A3"))
	wantScores(t, saved(book), "Ann/HR/1", "Bo/HR/2", "Cy//3")
}

func TestOnlyOneWorksheetMayHaveResults(t *testing.T) {
	book := excelize.NewFile()
	wantRefusal(t, saved(book), errNoRows)
	fillWorksheet(t, book, "Staff", []any{"name", "phone"}, []any{"Ann", 123})
	wantRefusal(t, saved(book), errMissingColumn, `"phone"`)
	fillWorksheet(t, book, "Template", []any{"name", "score"})
	wantRefusal(t, saved(book), errNoRows)
	fillWorksheet(t, book, "Heat", []any{"name", "score"}, []any{"Ann", 1})
	check(t, book.AddChartSheet("Chart", &excelize.Chart{Type: excelize.Col, Series: []excelize.ChartSeries{{Values: "Heat!$B$2"}}}))
	wantScores(t, saved(book), "Ann//1")
	fillWorksheet(t, book, "Final", []any{"name", "score"}, []any{"Ann", 2})
	wantRefusal(t, saved(book), errTwoWorksheets, `"Heat"`, `"Final"`)
}

// repack copies a workbook, letting change alter its worksheet's entry.
func repack(t *testing.T, file []byte, change func(*zip.FileHeader)) []byte {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, part := range must(zip.NewReader(bytes.NewReader(file), int64(len(file)))).File {
		entry := part.FileHeader
		if entry.Name == "xl/worksheets/sheet1.xml" {
			change(&entry)
		}
		must(io.Copy(must(archive.CreateRaw(&entry)), must(part.OpenRaw())))
	}
	check(t, archive.Close())
	return out.Bytes()
}

func TestDamagedWorkbooks(t *testing.T) {
	file := workbookOf(t, []any{"name", "score"}, []any{"Ann", 1})
	wantScores(t, repack(t, file, func(*zip.FileHeader) {}), "Ann//1")
	wantRefusal(t, file[:len(file)/2], errDamaged)
	wantRefusal(t, repack(t, file, func(entry *zip.FileHeader) { entry.CRC32++ }), errDamaged)
	wantRefusal(t, repack(t, file, func(entry *zip.FileHeader) { entry.UncompressedSize64 = 10 }), errDamaged)
	wantRefusal(t, repack(t, file, func(entry *zip.FileHeader) { entry.UncompressedSize64 = 1 << 30 }), errUnpacksTooLarge, "512")

	book := must(excelize.OpenReader(bytes.NewReader(workbookOf(t, []any{"name", "score"}, []any{"Ann", 1}, []any{"Bo", 2}))))
	const part = "xl/worksheets/sheet1.xml"
	content, _ := book.Pkg.Load(part)
	book.Pkg.Store(part, bytes.Replace(content.([]byte), []byte(`<row r="3"`), []byte(`</sheetData><row r="3"`), 1))
	wantRefusal(t, saved(book), errDamaged)

	var other bytes.Buffer
	archive := zip.NewWriter(&other)
	must(archive.Create("letter.txt"))
	check(t, archive.Close())
	wantRefusal(t, other.Bytes(), errDamaged)
}

func TestWorksheetsAsOtherProgramsWriteThem(t *testing.T) {
	wantScores(t, rawWorkbook(t, headerXML+`
		<x:row r='3'><x:c r='a3' t='s'><x:v>1</x:v></x:c><x:c><x:f>1+1</x:f><x:v>2.5E1</x:v></x:c></x:row>
		<!-- a comment --> `+"\x0B"+`
		<row><c r="B4"><v>1</v></c><c r="A4" t="inlineStr"><is><t><![CDATA[B&o]]></t></is></c></row>`,
		`<si/><si><r><rPr><b/></rPr><t>A&amp;</t></r><r><t xml:space="preserve"> _x006E_&#110;</t></r><rPh><t>an</t></rPh></si>`),
		"A& nn//25", "B&o//1")
	for _, rows := range []string{`<row r="1"/>`, `<row><c t="s"><v>7</v></c></row>`, `<row><c t="str"><v>&nbsp;</v></c></row>`, `<row>`} {
		wantRefusal(t, rawWorkbook(t, headerXML+rows, ""), errDamaged)
	}
}
