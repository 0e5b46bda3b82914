package platform_test

import (
	"fmt"
	"testing"
	"time"

	"ladder/stages/e2e/stagetest"
)

func seasonOf(startsAt, every string) object {
	return object{"season": object{"starts_at": startsAt, "every": every}}
}

func TestBoundariesFollowTheWallClockThroughBothChanges(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v5")
	for i, c := range []struct{ zone, dayStart, dimension, period, starts, ends string }{
		{"America/New_York", "02:30", "daily", "2027-03-14", "2027-03-14T03:00:00-04:00", "2027-03-15T02:30:00-04:00"}, // skipped
		{"Europe/Berlin", "04:00", "weekly", "2027-W12", "2027-03-21T04:00:00+01:00", "2027-03-28T04:00:00+02:00"},
		{"America/Santiago", "23:30", "daily", "2027-04-03", "2027-04-03T23:30:00-03:00", "2027-04-04T23:30:00-04:00"},    // twice
		{"Australia/Lord_Howe", "01:45", "daily", "2027-04-04", "2027-04-04T01:45:00+11:00", "2027-04-05T01:45:00+10:30"}, // twice
		{"America/Santiago", "00:00", "daily", "2027-09-05", "2027-09-05T01:00:00-03:00", "2027-09-06T00:00:00-03:00"},    // skipped
		{"Australia/Lord_Howe", "02:15", "daily", "2027-10-03", "2027-10-03T02:30:00+11:00", "2027-10-04T02:15:00+11:00"}, // skipped
		{"Europe/Berlin", "02:30", "monthly", "2027-10", "2027-10-01T02:30:00+02:00", "2027-11-01T02:30:00+01:00"},
		{"Europe/Berlin", "00:00", "season", "6", "2027-10-04T04:00:00+02:00", "2027-11-15T04:00:00+01:00"},
		{"America/New_York", "01:30", "daily", "2027-11-07", "2027-11-07T01:30:00-04:00", "2027-11-08T01:30:00-05:00"}, // twice
	} {
		starts, ends := moment(t, c.starts), moment(t, c.ends)
		g := register(s.Client, fmt.Sprint("g", i), everyDimension, seasonOf("2027-03-08T04:00:00+01:00", "6w"),
			object{"timezone": c.zone, "day_starts_at": c.dayStart, "week_starts_on": "sunday", "score_type": "cumulative"})
		for digit, at := range []time.Time{starts.Add(-time.Millisecond), starts, starts.Add(40 * time.Minute), ends.Add(-time.Millisecond), ends} {
			s.Clock.Set(at)
			g.play("A", 1<<digit)
		}
		for _, wait := range []time.Duration{0, 70 * day} { // in Redis, and then in the archive
			s.Clock.Advance(wait)
			g.read("?dimension="+c.dimension+"&period="+c.period).Ranks("1 A 14").Has(`{"starts_at": %q, "resets_at": %q}`, c.starts, c.ends)
		}
	}
}

func TestSeasonsAreReadLikeAnyOtherBoard(t *testing.T) {
	eachServer(t, func(_ *testing.T, s *server) {
		g := register(s.Client, "cup", seasonOf("2027-01-15T13:00:00+08:00", "90m"))
		s.Get(g.path("")).Has(`{"dimensions": ["daily", "weekly", "season", "alltime"], "season": {"starts_at": "2027-01-15T05:00:00Z", "every": "90m"},
			"day_starts_at": "00:00", "week_starts_on": "monday"}`)
		g.play("early", 99)
		g.read("?dimension=season").Ranks().Has(`{"period": "1", "starts_at": "2027-01-15T13:00:00+08:00", "final": false}`)

		s.Clock.Advance(time.Hour)
		g.batch(object{"user_id": "A", "score": 3}, object{"user_id": "B", "score": 2}, object{"user_id": "C", "score": 1}).OK()
		s.Clock.Advance(90 * time.Minute)
		g.play("C", 7)
		g.read("?dimension=season").Ranks("1 C 7").Has(`{"period": "2", "previous_period": "1"}`)
		for _, wait := range []time.Duration{0, day} {
			s.Clock.Advance(wait)
			const first = "dimension=season&period=1"
			g.read("?"+first).Ranks("1 A 3", "2 B 2", "3 C 1").Has(`{"next_period": "2"}`)
			g.read("/around?user_id=C&size=2&"+first).Ranks("2 B 2", "3 C 1")
			g.read("/me?user_id=B&" + first).Has(`{"dimensions": {"season": {"rank": 2, "total": 3}}}`)
		}
		g.read("/history?dimension=season&from=2027-01-15&to=2027-01-15").Has(`{"periods": [{"period": "1", "total": 3}, {"period": "2", "total": 1}]}`)

		g.read("?dimension=season&date=2027-01-14").Fails(400, "invalid_value")
		g.read("/me?user_id=A&date=2027-01-14").Has(`{"dimensions": {"daily": null, "weekly": {"rank": 3}}}`)
		g.read("?period=1").Fails(400, "required")
		g.read("?dimension=season&period=0").Fails(400, "invalid_value")
		g.read("?dimension=daily&period=2027-01-15&date=2027-01-15").Fails(400, "invalid_value")
		for field, value := range (object{"season": nil, "day_starts_at": "04:00", "week_starts_on": "sunday"}) {
			g.edit(object{field: value}).Fails(409, "rule_locked").Has(`{"error": {"field": %q}}`, field)
		}
	})
}

func TestACalendarIsChecked(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v4")
	g := register(s.Client, "cup", object{"day_starts_at": "04:00"})
	for field, edit := range map[string]object{
		"day_starts_at":    {"day_starts_at": "24:00"},
		"week_starts_on":   {"week_starts_on": "mon"},
		"season":           {"dimensions": []string{"season"}},
		"season.starts_at": seasonOf("2027-01-15", "6w"),
		"season.every":     seasonOf("2027-01-15T00:00:00Z", "30s"),
	} {
		g.edit(edit).Is(400).Has(`{"error": {"field": %q}}`, field)
	}
	g.edit(seasonOf("2027-01-15T00:00:00Z", "3mo")).Has(`{"dimensions": ["daily", "weekly", "season", "alltime"]}`)
	g.edit(object{"dimensions": []string{"daily"}}).Has(`{"dimensions": ["daily", "alltime"], "season": null}`)

	s.Admin().Post(g.adminPath("/import"), "user_id,score,submitted_at\nA,1,2027-01-10\nB,2,2027-01-10 03:00\n").OK()
	g.read("?dimension=daily&date=2027-01-10").Ranks("1 A 1") // a date with no time is of that day, and not of its midnight
}

func TestAPastRoundIsReadLikeAnyOtherBoard(t *testing.T) {
	eachServer(t, func(_ *testing.T, s *server) {
		g := register(s.Client, "cup", object{"decimals": 1, "order": "asc"})
		for i, userID := range []string{"A", "B", "C", "D", "Rude"} {
			g.play(userID, 1.5+float64(i), object{"name": userID + "!", "team": []string{"Owls", "Foxes"}[i%2]})
		}
		s.Admin().Put(g.adminPath("/players/D"), object{"merge_into": "B"}).OK()
		s.Admin().Post(g.adminPath("/reset"), nil).OK()
		g.edit(object{"decimals": 0, "order": "desc", "blocked_names": []string{"Rude!"}}).OK()
		s.Clock.Advance(3 * day)
		g.play("A", 1)
		g.play("C", 9)
		s.Admin().Put(g.adminPath("/players/C"), object{"merge_into": "A"}).OK() // which says nothing of round 1

		s.Get(g.path("?round=1")).Has(`{"round": 1, "decimals": 1, "order": "asc", "status": "closed"}`)
		g.read("?round=1").Ranks("1 A! 1.5", "2 B! 2.5", "3 C! 3.5", "4 Rude 5.5").Has(`{"round": 1}`)
		g.read("?round=1&team=Owls&offset=1&top=1").Ranks("2 C! 3.5")
		g.read("?round=1&dimension=daily&top=1").Ranks("1 A! 1.5").Has(`{"period": "2027-01-15"}`)
		g.read("/around?round=1&user_id=C&size=1").Ranks("3 C! 3.5")
		g.read("/me?round=1&user_id=D").Has(`{"dimensions": {"alltime": {"rank": 2, "user_id": "B"}, "weekly": {"rank": 2}}}`)
		s.Get(g.path("/groups/team?round=1")).Ranks("1 Foxes 2.5", "2 Owls 3.5")
		g.read("?round=2").Has(`{"total": 1, "round": 2, "final": false}`)
		g.read("?round=3").Fails(404, "unknown_round")

		s.Admin().Delete(userPath("B")).OK()
		g.read("?round=1").Ranks("1 A! 1.5", "2 C! 3.5", "3 Rude 5.5")
	})
}
