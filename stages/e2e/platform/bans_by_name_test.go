package platform_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"ladder/stages/e2e/stagetest"
)

// tie uploads a roster that gives an id to a player whom the quiz knows by name.
func tie(s *server, userID, name string) {
	s.Admin().Put(stagetest.QuizAdmin+"/roster", "user_id,name,department\n"+userID+","+name+","+stagetest.Tech+"\n").OK()
}

// tieByImport is tie for an import, and returns its id.
func tieByImport(s *server, userID, name string) string {
	return s.Import("user_id,name,department,score,time_spent\n" + userID + "," + name + "," + stagetest.Tech + ",10,5\n").OK().Text("id")
}

func untie(s *server, userID string) *stagetest.Reply {
	return s.Admin().Put(stagetest.QuizAdmin+"/players/"+userID, object{"merge_into": ""})
}

func assertBanned(s *server, name string) {
	s.Post("/api/scores", stagetest.Score(name, stagetest.Tech, 1, 1)).Fails(403, "banned")
}

func TestASheetThatGivesAPlayerABannedIDBansThem(t *testing.T) {
	firstAndLast(t, func(_ *testing.T, s *server) {
		for name, userID := range map[string]string{"Yan": "E1", "Zed": "E2"} {
			s.Play(name, 80, 1)
			ban(s.Client, userID, true)
		}
		tie(s, "E1", "Yan")
		s.Board().Ranks("1 Zed 80")
		tieByImport(s, "E2", "Zed")
		s.Board().Ranks()
		ban(s.Client, "E1", false)
		s.Board().Ranks("1 Yan 80")
	})
}

func TestAnOrganiserCannotLiftABanByTakingAnIDAway(t *testing.T) {
	firstAndLast(t, func(_ *testing.T, s *server) {
		shownID := s.Play("Vee", 80, 1).Text("user_id")
		importID := tieByImport(s, "E59", "Vee")
		ban(s.Client, "E59", true)
		s.Admin().Delete("/api/admin/imports/" + importID).OK()
		assertBanned(s, "Vee")
		untie(s, "E59").Fails(403, "banned")
		s.Restart()
		assertBanned(s, "Vee")
		s.Board().Ranks()

		ban(s.Client, "E59", false)
		s.Board().Ranks("1 Vee 80")
		untie(s, "E59").OK()
		ban(s.Client, "E59", true)
		s.Post("/api/scores", merged(stagetest.Score("Vee", stagetest.Tech, 81, 1), object{"user_id": shownID})).OK()
		s.Board().Ranks("1 Vee 81")
	})
}

func TestABanOfAPlayerWhoGoesByNameOutlastsTheRound(t *testing.T) {
	firstAndLast(t, func(t *testing.T, s *server) {
		quiz, userIDs := game{s.Client, "quiz"}, map[string]string{}
		s.Configure(object{"departments": []string{}})
		for _, name := range []string{"Ogre", "Troll"} {
			userIDs[name] = s.Post("/api/scores", object{"name": name, "score": 80, "time_spent": 1}).OK().Text("user_id")
			s.Play(name, 81, 1).Has(`{"user_id": %q}`, userIDs[name])
		}
		ban(s.Client, userIDs["Ogre"], true)
		quiz.reset()
		ban(s.Client, userIDs["Troll"], true) // whom the new round has not seen
		for range 2 {
			assertBanned(s, "Ogre")
			assertBanned(s, "Troll")
			s.Post("/api/scores", stagetest.Score("Ogre", stagetest.Market, 5, 1)).OK()
			s.Restart()
		}

		ban(s.Client, userIDs["Troll"], false)
		assert.NotEqual(t, userIDs["Troll"], s.Play("Troll", 1, 1).Text("user_id"), "only the ban kept them from an earlier round")
	})
}

func TestTheIDOnABoardLeadsToThePlayersAccount(t *testing.T) {
	firstAndLast(t, func(t *testing.T, s *server) {
		shownID, other := s.Play("Xu", 80, 1).Text("user_id"), register(s.Client, "other")
		enrol(s.Client, "E57", "Xu")
		other.play("E57", 1)
		tie(s, "E57", "Xu")
		isRefused := func(reply *stagetest.Reply) {
			t.Helper()
			assert.Contains(t, string(reply.Fails(409, "merged").Body), "E57")
		}

		s.Admin().Get(userPath(shownID) + "/export").OK().Has(`{"other_user_ids": ["E57"]}`)
		isRefused(s.Admin().Put(userPath(shownID), object{"banned": true}))
		isRefused(s.Admin().Delete(userPath(shownID)))
		s.Board().Ranks("1 Xu 80")
		other.read("").Has(`{"total": 1}`)

		ban(s.Client, "E57", true)
		s.Board().Ranks()
		ban(s.Client, shownID, true)
		isRefused(s.Admin().Put(userPath(shownID), object{"banned": false}))
		s.Admin().Delete(userPath("E57")).OK()
		s.Admin().Delete(userPath(shownID)).OK()
		other.read("").Ranks()
		assert.Empty(t, column(t, databaseOf(t, s), "SELECT kind FROM records WHERE user_id IN ('E57', $1)", shownID))

		shownID = s.Play("Wu", 70, 1).Text("user_id")
		tie(s, "E58", "Wu") // an id that only the quiz knows, so the erasure misses nothing
		s.Admin().Delete(userPath(shownID)).OK()
		s.Board().Ranks()
	})
}
