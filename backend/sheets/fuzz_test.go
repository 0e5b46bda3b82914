package sheets

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
)

// fuzzTarget is a check that must hold for any input, with some inputs to start from.
type fuzzTarget struct {
	seeds []string
	check func(t *testing.T, input string)
}

var fuzzTargets = map[string]fuzzTarget{
	"Cell": {[]string{
		"87.5", "1,234.5", "-1.5E+3", "９ / 10", "88分", "1:23.456", "1h 2m 3.5s", `1'15"`, "2026-03-14 09:30:00.123+08:00",
		"3/14/26 9:30 PM EST", "2026年3月14日 下午9:30", "14 March 2026", "1773451800", "46095.5", `[h]:mm;"x"`,
	}, checkCell},
	"Rows": {[]string{
		"name,score,time (min),date\nAnn,\"1,5\",1分15秒,3/14/2026 9:30 pm\nB\"o,1e3,0:01:02.5,\n",
		"Quiz\rSurname;First name;Start time;Completion time;Grade/10\rLee;Ann;5/20/26 9:00;5/20/26 9:02;7\rAverage;;;;7",
		"team\tMusic\tFilm\tTotal\n\"O\nwls\"\t1\t2\t3\n", "1、您的姓名是？,2026-03-01,2/3/2026\n杜若,1,-\n",
		`[{"name":"Ann","score":1.5,"time_spent":"1h2","submitted_at":"2026-03-14","detail":{"part":"Film"},"hidden":true}]`,
	}, func(t *testing.T, file string) { checkFile(t, []byte(file)) }},
	"Worksheet": {[]string{
		`<row r="2"><c r="A2" t="s"><v>0</v></c><c r="B2" s="1"><f>1+1</f><v>2.5</v></c></row>`,
		`<row><c t="inlineStr"><is><r><t>A&amp;_x0041_</t></r><rPh><t>a</t></rPh></is></c><c t="b"><v><![CDATA[1]]></v></c></row><!-- a -->`,
		`<row><c t="e"><v>#N/A</v></c></row></sheetData><mergeCells><mergeCell ref="A2:A3"/></mergeCells><sheetData>`,
	}, func(t *testing.T, rows string) { checkFile(t, rawWorkbook(t, headerXML+rows, "<si><t>Ann</t></si>")) }},
}

var plainDecimal = regexp.MustCompile(`^(?:|0|-?(?:[1-9]\d*|\d+\.\d*[1-9]))$`)

// checkCell wants each parser to give a value that it reads again as the same, or else a fault.
func checkCell(t *testing.T, cell string) {
	if len(cell) > maxCellLength {
		return
	}
	numbers := numberStyle{dialect: commas}
	numbers.observe(cell)
	canonical := numberStyle{dialect: exact}
	if score, fault := numbers.score(cell); fault == nil {
		require.Regexp(t, plainDecimal, score, "%q", cell)
		if again, fault := canonical.score(score); len(score) <= spreadsheetDigits {
			require.Equal(t, []any{score, true}, []any{again, fault == nil}, "%q", cell)
		}
	}
	if seconds, fault := newDurationStyle(&numbers, "").seconds(optional(cell)); fault == nil {
		require.Regexp(t, plainDecimal, seconds, "%q", cell)
	}
	dates := dateStyle{zoneStyle: zoneStyle{zone: newYork, isChosen: true}}
	dates.observe(cell)
	if instant, fault := dates.instant(cell); fault == nil && instant.Year() > 0 && instant.Year() <= 9999 {
		again, fault := dates.instant(instant.Format(time.RFC3339Nano))
		require.Equal(t, []any{instant, true}, []any{again, fault == nil}, "%q", cell)
	}
	parseHeading(cell)
	parseFormat(cell).show(cell, epoch1900)
	cellFormat{kind: dateFormat}.show(cell, epoch1900)
}

// checkFile wants rows in order with plain values, or an error in full words, for every kind of game.
func checkFile(t *testing.T, file []byte) {
	race := quizIn(newYork)
	race.Format = backend.AsTime
	for _, rules := range []backend.Rules{gameIn(newYork), race, addingUp(backend.Parts{Days: true}), addingUp(backend.Parts{Names: []string{"Music", "Film"}})} {
		rows, err := readAll(file, rules)
		checkOutcome(t, rows, err)
	}
	roster, err := readRoster(file, quizIn(newYork))
	checkOutcome(t, roster.Rows, err)
}

func checkOutcome(t *testing.T, rows []Row, err error) {
	if err != nil {
		failure, isOurs := errors.AsType[*backend.Error](err)
		require.True(t, isOurs, err)
		require.IsType(t, Reading{}, failure.Reading)
		require.NotContains(t, err.Error(), "runtime error", "a panic was recovered")
		return
	}
	line := 1
	for _, row := range rows {
		require.GreaterOrEqual(t, row.Line, line)
		line = row.Line
		if row.Problem != nil {
			assert.False(t, strings.Contains(row.Problem.Text.English, "%!s("), row.Problem)
			continue
		}
		require.True(t, plainDecimal.MatchString(row.Score) && plainDecimal.MatchString(row.TimeSpent), "%+v", row)
		require.True(t, utf8.ValidString(row.Name), "%q", row.Name)
	}
}

func fuzz(f *testing.F, target fuzzTarget) {
	for _, seed := range target.seeds {
		f.Add(seed)
	}
	f.Fuzz(target.check)
}

func FuzzCell(f *testing.F)      { fuzz(f, fuzzTargets["Cell"]) }
func FuzzRows(f *testing.F)      { fuzz(f, fuzzTargets["Rows"]) }
func FuzzWorksheet(f *testing.F) { fuzz(f, fuzzTargets["Worksheet"]) }

// TestMutatedSeeds is the brief fuzzing. Go's own fuzzer cannot be seeded, and runs only when it is asked for.
func TestMutatedSeeds(t *testing.T) {
	for name, target := range fuzzTargets {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			for range 400 {
				input, other := target.seeds[random.IntN(len(target.seeds))], target.seeds[random.IntN(len(target.seeds))]
				for range 1 + random.IntN(3) {
					at, from := random.IntN(len(input)+1), random.IntN(len(other))
					input = input[:at] + other[from:min(from+random.IntN(6), len(other))] + input[min(at+random.IntN(3), len(input)):]
				}
				target.check(t, input)
			}
		})
	}
}
