package sheets

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
)

func columns(choices ...string) Choices { return Choices{Columns: choices} }

func TestChoicesOverruleTheProposal(t *testing.T) {
	quiz, rounds, days := quizIn(shanghai), addingUp(backend.Parts{}), addingUp(backend.Parts{Days: true})
	for _, test := range []struct {
		rules   backend.Rules
		file    string
		choices Choices
		want    string
	}{
		{quiz, "name,Score,Points\nAnn,1,2", Choices{}, "sheet_two_columns column"},
		{quiz, "name,Score,Points\nAnn,1,2", columns("score:Points"), "Ann//2"},
		{quiz, "name,Score,Score\nAnn,1,2", columns("score:#3"), "Ann//2"},
		{quiz, "Prüfung\nWer;Punkte: gesamt\nAnn;1", columns("name:wer", "score:Punkte: gesamt"), "Ann//1"},
		{quiz, "Prüfung\nWer;Punkte\nAnn;1", columns("name:#1", "score:#2"), "Ann//1"},
		{quiz, "Ann,HR,1\nBo,IT,2", columns("name:#1", "score:#3"), "sheet_no_header header_row"},
		{quiz, "Wer,\nAnn,1", columns("name:Wer", "score:#2"), "Ann//1"},
		{quiz, "name,team,score,time\nAnn,Owls,1,5", columns("department:", "time_spent:"), "Ann//1 team=Owls"},
		{quiz, "name,department,score\nAnn,HR,1", columns("team:department"), "Ann//1 team=HR"},
		{quiz, "Vorname,Nachname,score\nAnn,Lee,1", columns("name:Nachname", "name:Vorname"), "Lee Ann//1"},
		{quiz, "name,score\nAnn,1", columns("score:"), "sheet_missing_column column"},
		{quiz, "name,score,Date,Time\nAnn,1,2026-03-14,9:30", columns("time_spent:Time", "submitted_at:"), "Ann//1/570"},
		{quiz, "name,score,In,Out\nAnn,1,9:00,9:02", columns("started_at:In", "submitted_at:Out"), "Ann//1/120"},
		{quiz, "name,score,In,Out\nAnn,1,9:00,9:02", columns("started_at:In"), "sheet_missing_column column"},
		{quiz, "name,score\nAnn,1\n\nplayer,x,points\nBo,,2", Choices{HeaderRow: 4}, "Bo//2"},
		{quiz, strings.Repeat("title\n", 200) + "name,score\nBo,2", Choices{HeaderRow: 201}, "Bo//2"},
		{quiz, `[{"name":"Ann","score":1,"time_spent":"soon"}]`, columns("time_spent:"), "Ann//1"},

		{quiz, "name,score,date\nAnn,1,12/4/2026 8:00", Choices{}, "sheet_date_order dates"},
		{quiz, "name,score,date\nAnn,1,12/4/2026 8:00", Choices{Dates: "dmy"}, "Ann//1//2026-04-12T00:00:00Z"},
		{quiz, "name,score,date\nAnn,1,12/4/2026 8:00\nBo,1,13/4/2026", Choices{Dates: "mdy"}, "Ann//1//2026-12-04T00:00:00Z; 3: cell_not_date"},
		{quiz, "name,score,date\nAnn,1,2026/01/05 3:00:00 PM EST", Choices{}, "sheet_timezone timezone"},
		{quiz, "name,score,date\nAnn,1,2026/01/05 3:00:00 PM EST", Choices{Timezone: "America/New_York"}, "Ann//1//2026-01-05T20:00:00Z"},
		{quiz, "name,score,date\nAnn,1,2026-11-01 1:30 EDT\nBo,1,2026-11-01 1:30 EST", Choices{Timezone: "America/New_York"},
			"Ann//1//2026-11-01T05:30:00Z; Bo//1//2026-11-01T06:30:00Z"},
		{quiz, "name,score,date\nAnn,1,2026-01-05 11:00\nBo,1,2026-01-05 11:00Z", Choices{Timezone: "Australia/Sydney"},
			"Ann//1//2026-01-05T00:00:00Z; Bo//1//2026-01-05T11:00:00Z"},
		{quiz, "name,score,date (EST)\nAnn,1,2026-01-05 8:00", Choices{}, "sheet_timezone timezone"},
		{quiz, "name,score,date (CST)\nAnn,1,2026-01-05 8:00", Choices{}, "Ann//1//2026-01-05T00:00:00Z"},
		{quiz, "name,score,date (UTC)\nAnn,1,2026-01-05 8:00", Choices{Timezone: "Asia/Tokyo"}, "Ann//1//2026-01-05T08:00:00Z"},

		{rounds, "team,Music,Film,Total\nOwls,1,2,3", columns("part:Music", "part:Film"), "Owls//1 part=Music; Owls//2 part=Film"},
		{rounds, "team,Music,Film,Total\nOwls,1,2,3", columns("part:Music"), "2: row_not_sum"},
		{rounds, "team,Music,Film,Total\nOwls,1,2,3", columns("part:Music", "score:"), "Owls//1 part=Music"},
		{rounds, "team,Film,Film\nOwls,1,2", columns("part:Film", "part:#3"), "sheet_two_columns column"},
		{rounds, "team,Topic,Score\nOwls,Film,2", columns("part_name:Topic"), "Owls//2 part=Film"},
		{addingUp(backend.Parts{Names: []string{"Film"}}), "team,Film,Total\nOwls,2,3", columns("part:"), "Owls//3"},
		{days, "name,2026-03-01,2 Mar 2026,Total\nAnn,5,7,12", Choices{}, "Ann//5 part=2026-03-01; Ann//7 part=2026-03-02"},
		{days, "name,1/3/2026,2/3/2026\nAnn,5,", Choices{}, "sheet_date_order dates"},
		{days, "name,1/3/2026,2/3/2026\nAnn,5,", Choices{Dates: "dmy"}, "Ann//5 part=2026-03-01"},
		{days, "name,2026-03-01,2026/3/1\nAnn,5,7", Choices{}, "sheet_two_columns column"},
		{days, string(workbookOf(t, []any{"name", formatted{46095, 14}}, []any{"Ann", 5})), Choices{}, "Ann//5 part=2026-03-14"},
	} {
		assert.Equal(t, test.want, readAs(t, test.file, test.rules, test.choices), "%s\n%+v", test.file, test.choices)
	}
}

func TestBadChoicesAreRefusedByName(t *testing.T) {
	text, book := "name,score,x\n\nAnn,1,2", string(workbookOf(t, []any{"name", "score"}, []any{"Ann", 1}))
	for _, test := range []struct {
		file    string
		choices Choices
		want    string
	}{
		{text, Choices{Encoding: "klingon"}, "sheet_encoding encoding"},
		{text, Choices{Timezone: "Mars/Olympus"}, "sheet_timezone timezone"},
		{text, Choices{Dates: "ymd"}, "sheet_date_order dates"},
		{text, Choices{HeaderRow: -1}, "sheet_choice header_row"},
		{text, Choices{HeaderRow: 2}, "sheet_choice header_row"},
		{text, Choices{HeaderRow: 9}, "sheet_choice header_row"},
		{text, Choices{Sheet: "Final"}, "sheet_choice sheet"},
		{book, Choices{Sheet: "Final"}, "sheet_choice sheet"},
		{book, columns("score:y"), "sheet_choice column"},
		{text, columns("score"), "sheet_choice column"},
		{text, columns("points:x"), "sheet_choice column"},
		{text, columns("score:y"), "sheet_choice column"},
		{text, columns("score:#4"), "sheet_choice column"},
		{text, columns("name:y", "score:z"), "sheet_choice column"},
		{text, columns("score:x", "score:score"), "sheet_choice column"},
		{text, columns("score:x", "time_spent:x"), "sheet_choice column"},
		{text, columns("name:x", "name:name", "name:score"), "sheet_choice column"},
		{text, columns("part:x"), "sheet_choice column"},
	} {
		assert.Equal(t, test.want, readAs(t, test.file, quizIn(shanghai), test.choices), "%+v", test.choices)
	}
	_, err := ReadRoster([]byte(text), quizIn(shanghai), columns("score:x"))
	assert.ErrorContains(t, err, "one of name, user_id, department, team.")
}

func TestTheReadingSaysHowAFileWasRead(t *testing.T) {
	results := must(ReadScores([]byte(lines(
		"Spring quiz", "When,Timestamp,First name,Surname,Score,,When",
		"a,13/5/2026,Mara,Kemp,4,x,b", ",,,Average,4,,",
	)), quizIn(shanghai), Choices{}))
	assert.JSONEq(t, `{
		"format": "csv", "encoding": "utf-8", "sheets": [], "header_row": 2,
		"headers": ["When", "Timestamp", "First name", "Surname", "Score", "#6", "#7"],
		"columns": [{"field": "name", "header": "First name"}, {"field": "name", "header": "Surname"},
			{"field": "score", "header": "Score"}, {"field": "submitted_at", "header": "Timestamp"}],
		"ignored": ["When", "#6", "#7"], "dates": "dmy", "timezone": "Asia/Shanghai",
		"first_rows": [{"line": 3, "cells": ["a", "13/5/2026", "Mara", "Kemp", "4", "x", "b"]},
			{"line": 4, "cells": ["", "", "", "Average", "4", "", ""]}],
		"left_out": [{"line": 4, "text": "Average"}]
	}`, string(must(json.Marshal(results.Reading))))
	for name, has := range map[string]bool{"name": true, "submitted_at": true, "department": false, "team": false, "time_spent": false, "part": false} {
		assert.Equal(t, has, results.Has(name), name)
	}
}

func TestAQuestionComesWithTheReadingSoFar(t *testing.T) {
	readingOf := func(file string) Reading {
		_, err := ReadScores([]byte(file), quizIn(shanghai), Choices{})
		question, _ := errors.AsType[*backend.Error](err)
		require.NotNil(t, question)
		assert.NotContains(t, string(must(json.Marshal(question.Reading))), "null")
		return question.Reading.(Reading)
	}
	assert.Equal(t, []FirstRow{{1, []string{"Wer", "Punkte"}}, {2, []string{"Ann", "1"}}}, readingOf("Wer;Punkte\nAnn;1").FirstRows)
	assert.Equal(t, []string{"Punkte"}, readingOf("Name;Punkte\nAnn;1").Ignored)
	assert.Equal(t, CSV, readingOf("name,score\nRen\xE9,1").Format)
	assert.Nil(t, errEncoding.Reading, "the catalogue is left alone")
}

func TestTheColumnsInDoubtAreNamedAndNotGuessed(t *testing.T) {
	quiz, days := quizIn(shanghai), addingUp(backend.Parts{Days: true})
	for _, test := range []struct {
		rules           backend.Rules
		file            string
		headers, fields []string
	}{
		{quiz, "name,Score,Points,note\nAnn,1,2,", []string{"Score", "Points"}, []string{"score", "score"}},
		{days, "name,2026-03-01,2026/3/1,note\nAnn,5,7,", []string{"2026-03-01", "2026/3/1"}, []string{"part", "part"}},
		{quiz, "name,Score,Score,Date,Time,note\nAnn,1,2,2026-03-14,9:30,",
			[]string{"Score", "#3", "Date", "Time"}, []string{"score", "score", "submitted_at", "time_spent"}},
	} {
		_, err := ReadScores([]byte(test.file), test.rules, Choices{})
		question, _ := errors.AsType[*backend.Error](err)
		require.NotNil(t, question)
		reading := question.Reading.(Reading)
		assert.Equal(t, test.headers, reading.Undecided)
		assert.Equal(t, test.fields, reading.UndecidedFields)
		assert.Equal(t, []Column{{"name", "name"}}, reading.Columns)
		assert.Equal(t, []string{"note"}, reading.Ignored)
	}
}

// What is true of a file as a whole may show only far below its first rows.
func TestALateRowSettlesAnEarlyOne(t *testing.T) {
	file := "name,score,date\nAnn,\"1,250\",4/3/2026 8:00\n" + strings.Repeat("Bo,1,\n", 500) + "Cy,2.5,14/3/2026\n"
	results := must(ReadScores([]byte(file), quizIn(shanghai), Choices{}))
	assert.Equal(t, "Ann//1250//2026-03-04T00:00:00Z", summary(results.Row(0)))
	assert.Equal(t, 502, results.Len())
}
