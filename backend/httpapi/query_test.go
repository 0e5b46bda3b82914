package httpapi_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"ladder/backend/httpapi"
	"ladder/stages/e2e/stagetest"
)

func TestAQueryThatWouldBeMisreadIsRefused(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6")
	const board = "/api/games/quiz/leaderboard"

	t.Run("on every route", func(t *testing.T) {
		c := s.For(t).Admin()
		for _, route := range httpapi.Routes() {
			path := pathParameter.ReplaceAllString(route.Path, everyParameter)
			c.Do(route.Method, path+"?dimention=daily", nil).Fails(400, "unknown_field").Has(`{"error": {"field": "dimention"}}`)
		}
	})

	t.Run("by name, in both languages", func(t *testing.T) {
		for _, refusal := range []struct{ path, code, field string }{
			{board + "/live?round=1", "unknown_field", "round"},
			{board + "?department=Red&team=Owls", "invalid_value", "team"},
			{board + "?Top=3", "unknown_field", "Top"},
			{board + "?top%zz=3", "unknown_field", "top%zz"},
			{board + "?tier=gold", "unknown_field", "tier"},
			{quizAdmin + "/export?date=2027-01-01", "required", "date"},
			{board + "/live?date=2027-01-01", "unknown_field", "date"},
			{board + "/live?offset=50", "unknown_field", "offset"},
			{"/ws/leaderboard/quiz?region=beijing", "unknown_field", "region"},
			{board + "/history?date=2027-01-01", "unknown_field", "date"},
			{board + "/friends?user_id=ann&region=beijing", "unknown_field", "region"},
			{board + "/region/shanghai?region=beijing", "unknown_field", "region"},
			{board + "/tier/gold?tier=silver", "unknown_field", "tier"},
			{"/api/leaderboard/snapshot/quiz/alltime?dimension=daily", "unknown_field", "dimension"},
			{board + "?dimension=daily&dimension=weekly", "invalid_value", "dimension"},
			{board + "?top=1&%74op=2", "invalid_value", "top"},
			{"/api/leaderboard?department=Red&department=Blue", "invalid_value", "department"},
			{board + "/me?user_id=ann&user_id=bo", "invalid_value", "user_id"},
			{board + "?date=2027-01-01", "required", "date"},
			{board + "/around?user_id=ann&date=2027-01-01", "required", "date"},
			{board + "/players?user_id=ann&date=2027-01-01", "required", "date"},
			{board + "/friends?user_id=ann&date=2027-01-01", "required", "date"},
		} {
			for language, word := range map[string]string{"en": `^[ -~]+$`, "zh": `\p{Han}`} {
				reply := s.For(t).Admin().With("Accept-Language", language).Get(refusal.path).Fails(400, refusal.code)
				assert.Equal(t, refusal.field, reply.Text("error.field"), refusal.path)
				assert.Contains(t, reply.Text("error.message"), refusal.field, refusal.path)
				assert.Regexp(t, word, reply.Text("error.message"), refusal.path)
			}
		}
		s.For(t).Get("/api/leaderboard/live?department=Red").Fails(400, "required").Has(`{"error": {"field": "name"}}`)
	})

	t.Run("and no other", func(t *testing.T) {
		for _, path := range []string{
			board + "?_=1&_=2&utm_source=chat&top=3&",
			board + "?dimension=&date=&top=",
			board + "/me?user_id=ann&date=2027-01-01",
			board + "/players?user_id=ann&user_id=bo",
			"/api/leaderboard/live?name=&department=",
			"/?from=timeline", "/admin?game=a&game=b", "/static/lib/api.js?v=2",
		} {
			assert.Equal(t, http.StatusOK, s.For(t).Status(http.MethodGet, path), path)
		}
	})
}
