package sheets

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"ladder/backend"
	"ladder/backend/ranking"
)

var awkwardNames = []string{
	"=1+1", "+1", "-1", "@a", "'a", "''", "'=1", "007", "1e5", "TRUE", "#N/A", "3-1", "\tx",
	"_x0041_", "_x005F_", "_x005F_x0041_", "_X0041_", `say "hi"`, `"`, "a,b", "a;b;c;d", "a|b", " a ",
	"<b>&amp;", "Total", "合计", "name", "陈晨", "é", "🎉", "\uFFFD",
}

func awkwardRows() []ranking.Row {
	random := rand.New(rand.NewPCG(1, 2))
	start := time.Date(2026, 11, 1, 4, 0, 0, 0, time.UTC) // New York repeats an hour soon after
	rows := make([]ranking.Row, 600)
	for i := range rows {
		name := awkwardNames[i%len(awkwardNames)]
		rows[i] = ranking.Row{
			Rank: i + 1, UserID: name, Name: name, Groups: backend.Groups{Department: awkwardNames[i%7]},
			Score:       backend.Decimal{Units: (backend.MaxScore - random.Int64N(1000)) >> random.IntN(54), Places: i % 7},
			TimeSpent:   backend.Seconds(random.Int64N(100_000)),
			SubmittedAt: start.Add(time.Duration(random.Int64N(4*3600*1000)) * time.Millisecond),
		}
	}
	rows[0].Score, rows[0].TimeSpent, rows[0].Department = backend.Decimal{Units: backend.MaxScore}, backend.Decimal{}, ""
	rows[1].Score = backend.Decimal{Units: -backend.MaxScore, Places: 6}
	rows[2].Score = backend.Decimal{Units: 1, Places: 6}
	rows[3].Score = backend.Decimal{Units: 1e15}
	return rows
}

func draftOf(row ranking.Row) ranking.Draft {
	draft := ranking.Draft{UserID: row.UserID, Name: row.Name, Groups: backend.Groups{Department: row.Department}, Score: row.Score.String(), SubmittedAt: row.SubmittedAt}
	if row.TimeSpent.Units != 0 {
		draft.TimeSpent = row.TimeSpent.String()
	}
	return draft
}

func standings(t testing.TB, f Format, layout Layout, rows ...ranking.Row) []byte {
	t.Helper()
	var out bytes.Buffer
	check(t, WriteStandings(&out, f, layout, &Uses{}, each(rows...)))
	return out.Bytes()
}

func TestStandingsReadBackUnchanged(t *testing.T) {
	rows := awkwardRows()
	for _, f := range []Format{CSV, XLSX} {
		for _, language := range []string{"en-GB", "zh-CN,en"} {
			file := standings(t, f, Layout{Language: language, Rules: gameIn(newYork)}, rows...)
			got := must(readAll(file, quizIn(shanghai))) // the importing game may be in another zone
			if len(got) != len(rows) {
				t.Fatalf("%s: %d rows, want %d", f, len(got), len(rows))
			}
			for i, row := range rows {
				if got[i].Draft != draftOf(row) || got[i].Problem != nil || got[i].Line != i+2 {
					t.Fatalf("%s:\ngot  %+v\nwant %+v", f, got[i], draftOf(row))
				}
			}
		}
	}
}

func TestAttemptsReadBackUnchanged(t *testing.T) {
	rows := awkwardRows()
	attempts := make([]ranking.Attempt, len(rows))
	for i, row := range rows {
		attempts[i] = ranking.Attempt{
			ID: fmt.Sprint("a", i), UserID: row.UserID, Name: row.Name, Groups: backend.Groups{Department: row.Department},
			Score: row.Score, TimeSpent: row.TimeSpent, SubmittedAt: row.SubmittedAt,
			Status: []backend.Status{backend.Voided, backend.Confirmed}[i%2], Hidden: i%3 == 0, AllTimeOnly: i%5 == 0,
		}
	}
	var out bytes.Buffer
	check(t, WriteJSON(&out, each(attempts...)))
	got := must(readAll(out.Bytes(), quizIn(shanghai)))
	for i, row := range rows {
		want := Row{Draft: draftOf(row), Line: i + 2, ID: attempts[i].ID, Voided: i%2 == 0, Hidden: i%3 == 0, AllTimeOnly: i%5 == 0}
		if !reflect.DeepEqual(got[i], want) {
			t.Fatalf("got  %+v\nwant %+v", got[i], want)
		}
	}
	out.Reset()
	if check(t, WriteJSON(&out, each[ranking.Attempt]())); out.String() != "[\n]\n" {
		t.Errorf("no attempts gave %q", out.String())
	}
}

func TestRosterReadsBackUnchanged(t *testing.T) {
	var people []Invitation
	var want []string
	for _, name := range awkwardNames {
		people = append(people, Invitation{Person: backend.Person{Name: name, Groups: backend.Groups{Department: name}}, Link: "http://quiz.example/#k"})
		want = append(want, name+"/"+name)
	}
	for _, f := range []Format{CSV, XLSX} {
		var out bytes.Buffer
		check(t, WriteRoster(&out, f, Layout{Language: "zh"}, false, nil, people))
		rows, err := readRoster(out.Bytes(), quizIn(shanghai))
		wantRows(t, rows.Rows, err, want...)
	}
}

var formulaRow = ranking.Row{
	Rank: 1, UserID: "u1", Name: "=1+1", Groups: backend.Groups{Department: "财务部"}, Score: backend.Decimal{Units: -5},
	TimeSpent: backend.Seconds(1500), SubmittedAt: time.Date(2026, 3, 14, 1, 30, 0, 0, time.UTC),
}

func TestCSVOpensInExcel(t *testing.T) {
	const cells = "'=1+1,财务部,-5,1.5,2026-03-14 09:30:00.000+08:00\r\n"
	for want, layout := range map[string]Layout{
		"\uFEFF名次,姓名,部门,分数,用时（秒）,提交时间\r\n1," + cells:                                        {Language: "zh-CN", Rules: quizIn(shanghai)},
		"\uFEFFrank,user_id,name,department,score,time_spent,submitted_at\r\n1,u1," + cells: {Rules: gameIn(shanghai)},
	} {
		if got := string(standings(t, CSV, layout, formulaRow)); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestWorkbookHasTypedCells(t *testing.T) {
	book := must(excelize.OpenReader(bytes.NewReader(standings(t, XLSX, Layout{Rules: quizIn(shanghai)}, formulaRow))))
	sheet := book.GetSheetName(0)
	const want = "[[rank name department score time_spent submitted_at (Asia/Shanghai)] [1 =1+1 财务部 -5 1.5 2026-03-14 09:30:00.000]]"
	if got := fmt.Sprint(must(book.GetRows(sheet))); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	for cell, isText := range map[string]bool{"A2": false, "B2": true, "D2": false, "E2": false, "F2": false} {
		if (must(book.GetCellType(sheet, cell)) == excelize.CellTypeInlineString) != isText || must(book.GetCellFormula(sheet, cell)) != "" {
			t.Errorf("%s has the wrong type", cell)
		}
	}
	if panes := must(book.GetPanes(sheet)); !panes.Freeze || panes.YSplit != 1 {
		t.Errorf("the header is not frozen: %+v", panes)
	}
	if width := must(book.GetColWidth(sheet, "F")); width < 23 {
		t.Errorf("a date would show as ### in a column %v wide", width)
	}
}

func failAfterOne[T any](failure error) func(func(T, error) bool) {
	return func(yield func(T, error) bool) {
		var item T
		_ = yield(item, nil) && yield(item, failure)
	}
}

func TestExportsReportFailures(t *testing.T) {
	failure := errors.New("gone")
	reader, broken := io.Pipe()
	check(t, reader.CloseWithError(failure))
	for name, err := range map[string]error{
		"CSV source":       WriteStandings(io.Discard, CSV, Layout{}, &Uses{}, failAfterOne[ranking.Row](failure)),
		"XLSX source":      WriteStandings(io.Discard, XLSX, Layout{}, &Uses{}, failAfterOne[ranking.Row](failure)),
		"JSON source":      WriteJSON(io.Discard, failAfterOne[ranking.Attempt](failure)),
		"CSV destination":  WriteStandings(broken, CSV, Layout{}, &Uses{}, each(formulaRow)),
		"XLSX destination": WriteStandings(broken, XLSX, Layout{}, &Uses{}, each(formulaRow)),
		"JSON destination": WriteJSON(broken, each(ranking.Attempt{})),
	} {
		if !errors.Is(err, failure) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if err := WriteRoster(io.Discard, JSON, Layout{}, false, nil, nil); !errors.Is(err, errFormat) {
		t.Errorf("a roster as JSON gave %v", err)
	}
}

func TestContentTypes(t *testing.T) {
	for f, want := range map[Format]string{CSV: "text/csv", XLSX: "spreadsheetml", JSON: "application/json"} {
		if !strings.Contains(f.ContentType(), want) {
			t.Errorf("%s is served as %s", f, f.ContentType())
		}
	}
}
