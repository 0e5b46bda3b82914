package platform_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/auth"
	"ladder/stages/e2e/stagetest"
)

func exportOf(c *client, userID string) *stagetest.Reply { return c.Get(userPath(userID) + "/export") }

func TestAnExportHasAllThatIsHeldOnAPlayer(t *testing.T) {
	firstAndLast(t, func(t *testing.T, s *server) {
		own := enrol(s.Client, "ann", "Ann")
		cup, club := register(s.Client, "cup", onlyDaily, object{"decimals": 1}), register(s.Client, "club")
		cup.play("ann", 1.5, object{"team": "Owls", "time_spent": 2.25, "metadata": object{"level": "<3>"}})
		cup.play("rival", 7, object{"name": "Rival Name"})
		s.SetVoided(cup.play("ann", 9).Text("id"), true)
		s.Clock.Advance(day)
		cup.newRound(object{"decimals": 0})
		s.Admin().Patch("/api/admin/scores/"+cup.play("ann", 3).Text("id"), object{"score": 4}).OK()
		cup.play("twin", 1)
		cup.merge("twin", "ann")
		cup.Admin().Put(cup.adminPath("/players/ann"), object{"name": "Annie"}).OK()
		var link string
		for _, desk := range []string{"A1", "B2"} {
			sheet := "user_id,name,Desk\nann,Ann L," + desk + "\nrival,Rival Name,Secret\n"
			link = club.Admin().Put(club.adminPath("/roster"), sheet).OK().Text("people.0.link")
		}

		for _, caller := range []*client{own, s.Admin(), s.As(serverKey(s.Client))} {
			export := exportOf(caller, "ann").OK().Has(`{
				"exported_at": "2027-01-16T04:00:00Z",
				"user": {"user_id": "ann", "name": "Ann", "registered": true, "banned": false},
				"friends": {"following": [], "followers": []},
				"games": [
					{"game_id": "club", "attempts": [], "roster": [
						{"name": "Ann L", "current": false, "cells": [{"column": "Desk", "value": "A1"}]},
						{"name": "Ann L", "current": true, "cells": [{"column": "Desk", "value": "B2"}]}]},
					{"game_id": "cup", "roster": [],
					 "attempts": [
						{"round": 1, "name": "Ann", "team": "Owls", "score": 1.5, "time_spent": 2.25, "status": "confirmed", "metadata": {"level": "<3>"}},
						{"round": 1, "score": 9, "status": "voided"},
						{"round": 2, "score": 4, "status": "confirmed"}],
					 "changes": [
						{"round": 1, "kind": "void", "score": 9},
						{"round": 2, "kind": "amend", "score": 4, "was": {"score": 3}},
						{"kind": "absorb", "other_user_id": "twin"},
						{"kind": "edit", "name": "Annie", "was": {"name": "Ann"}}],
					 "periods": [{"round": 1, "dimension": "daily", "period": "2027-01-15", "rank": 2, "score": 1.5}]}]}`)
			assert.Contains(t, export.Header.Get("Content-Disposition"), "attachment")
			assert.NotNil(t, export.Value("user.registered_at"))
			_, token, _ := strings.Cut(link, "#invitation=")
			for _, secret := range []string{"ival", "Secret", token} {
				assert.NotContains(t, string(export.Body), secret)
			}
		}

		exportOf(s.Client, "ann").Fails(401, "unauthorized")
		assert.Empty(t, exportOf(own, "rival").Fails(403, "forbidden").Header.Get("Content-Disposition"))
		named := s.As(s.NewKey(auth.RoleServer))
		exportOf(named, "ann").Fails(403, "forbidden")
		exportOf(s.As(named.Post(userPath("ann")+"/token", nil).OK().Text("token")), "ann").Fails(403, "forbidden")
		exportOf(s.Admin(), "nobody").Fails(404, "unknown_user")
		exportOf(s.Admin(), "rival").OK().Has(`{"user": {"registered": false}, "games": [{}, {"attempts": [{"score": 7}]}]}`)
		ban(s.Client, "ann", true)
		assert.NotNil(t, exportOf(own, "ann").OK().Has(`{"games": [{}, {"periods": []}]}`).Value("user.banned_at"))
		s.Admin().Delete(userPath("ann")).OK()
		exportOf(s.Admin(), "ann").Fails(404, "unknown_user")
	})
}

func TestAnExportKeepsAFreezeAndOthersFriends(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6")
	own, g := enrol(s.Client, "ann", "Ann"), register(s.Client, "cup", onlyDaily)
	g.play("ann", 1)
	g.freeze(true)
	for _, userID := range []string{"friend", "idol", "fan"} {
		g.play(userID, 2)
	}
	for _, pair := range [][2]string{{"ann", "friend"}, {"friend", "ann"}, {"ann", "idol"}, {"fan", "ann"}} {
		s.Admin().Put(userPath(pair[0])+"/friends/"+pair[1], nil).OK()
	}
	s.Clock.Advance(day)
	exportOf(own, "ann").OK().Has(`{"games": [{"periods": [{"rank": 1}]}],
		"friends": {"following": ["friend", "idol"], "followers": ["friend"], "other_followers": 1}}`)
	g.freeze(false)
	s.Flip("v4") // which shows no friends, but still holds them
	exportOf(s.Admin(), "ann").OK().Has(`{"games": [{"periods": [{"rank": 4}]}], "friends": {"followers": ["fan", "friend"], "other_followers": 0}}`)
}

func TestALongExportHasEachAttemptOnce(t *testing.T) {
	t.Parallel()
	const attempts = 5100 // more than one read of the log
	s := stagetest.Start(t, "v4")
	g, want := register(s.Client, "long"), make([]string, attempts)
	for start := 0; start < attempts; start += 850 {
		var scores []object
		for i := start; i < start+850; i++ {
			scores, want[i] = append(scores, object{"user_id": "ann", "score": i}), fmt.Sprint(i)
		}
		g.batch(scores...).OK()
	}
	require.Equal(t, want, exportOf(s.Admin(), "ann").OK().List("games.0.attempts", "score"))
}
