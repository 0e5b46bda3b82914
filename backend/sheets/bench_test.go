package sheets

import (
	"bytes"
	"fmt"
	"io"
	"testing"
	"time"

	"golang.org/x/text/encoding/simplifiedchinese"

	"ladder/backend"
	"ladder/backend/ranking"
)

func manyRows() []ranking.Row {
	rows := make([]ranking.Row, 100_000)
	for i := range rows {
		rows[i] = ranking.Row{
			Rank: i + 1, Name: fmt.Sprint("选手", i), Groups: backend.Groups{Department: fmt.Sprint("部门", i%20)},
			Score: backend.Decimal{Units: int64(i % 101)}, TimeSpent: backend.Seconds(int64(1000 + i*7)),
			SubmittedAt: time.UnixMilli(1773451800000 + int64(i)*13),
		}
	}
	return rows
}

func BenchmarkRead100000(b *testing.B) {
	rows, layout := manyRows(), Layout{Language: "zh", Rules: quizIn(shanghai)}
	csv := standings(b, CSV, layout, rows...)
	var json bytes.Buffer
	check(b, WriteJSON(&json, func(yield func(ranking.Attempt, error) bool) {
		for _, row := range rows {
			yield(ranking.Attempt{Name: row.Name, Groups: backend.Groups{Department: row.Department}, Score: row.Score, TimeSpent: row.TimeSpent, SubmittedAt: row.SubmittedAt}, nil)
		}
	}))
	for _, file := range []struct {
		name string
		data []byte
	}{
		{"csv", csv},
		{"gbk", must(simplifiedchinese.GBK.NewEncoder().Bytes(csv[len(byteOrderMark):]))},
		{"xlsx", standings(b, XLSX, layout, rows...)},
		{"json", json.Bytes()},
	} {
		b.Run(file.name, func(b *testing.B) {
			for b.Loop() {
				if got := must(ReadScores(file.data, quizIn(shanghai), Choices{})); got.Len() != len(rows) || got.Row(0).Problem != nil {
					b.Fatalf("read %d rows, the first %+v", got.Len(), got.Row(0))
				}
			}
		})
	}
}

func BenchmarkRow(b *testing.B) {
	results := must(ReadScores(standings(b, CSV, Layout{Rules: quizIn(shanghai)}, manyRows()...), quizIn(shanghai), Choices{}))
	for i := 0; b.Loop(); i += 7919 {
		results.Row(i % results.Len())
	}
}

func BenchmarkWrite100000(b *testing.B) {
	rows := manyRows()
	for _, f := range []Format{CSV, XLSX} {
		b.Run(string(f), func(b *testing.B) {
			for b.Loop() {
				check(b, WriteStandings(io.Discard, f, Layout{Rules: quizIn(shanghai)}, &Uses{}, each(rows...)))
			}
		})
	}
}
