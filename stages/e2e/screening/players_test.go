package screening_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnExportHasVerdictsAndAppealsButEvidenceOnlyForTheAdmin(t *testing.T) {
	s := start(t)
	g := register(s.Client, "trivia")
	s.Admin().Put("/api/users/ann", object{"name": "Ann"}).OK()
	own := s.As(s.Admin().Post("/api/users/ann/token", nil).OK().Text("token"))
	g.play("ann", 5, human).OK()
	id := stopped(g.play("ann", 6, metronome), "suspicious", "uniform_answers")
	s.Admin().Put(review+"/scores/"+id+"/verdict", object{"verdict": "reject", "note": "Watch her"}).OK()
	appeal(s.Admin(), id).OK()

	const path = "/api/users/ann/export"
	export := own.Get(path).OK().Has(`{"games": [{"attempts": [
		{"score": 5, "status": "confirmed"},
		{"score": 6, "status": "appealed", "verdicts": [
			{"status": "suspicious", "reason_code": "uniform_answers"},
			{"status": "rejected", "reason_code": "admin_rejected"},
			{"status": "appealed", "appeal": "I am just quick"}]}]}]}`)
	assert.Len(t, export.List("games.0.attempts.0.summary.answers"), 5)
	assert.NotRegexp(t, "evidence|Watch her", string(export.Body))
	full := s.Admin().Get(path).OK()
	assert.NotEmpty(t, full.Value("games.0.attempts.1.verdicts.0.evidence"))
	assert.Equal(t, "Watch her", full.Text("games.0.attempts.1.verdicts.1.note"))

	// Neither screening nor a review ranks someone who is banned.
	s.Admin().Put("/api/users/ann", object{"banned": true}).OK()
	s.Admin().Put(review+"/scores/"+id+"/verdict", object{"verdict": "confirm"}).OK()
	g.board().Ranks()
	g.reset()
	g.play("ann", 5, human).OK().Has(`{"status": "confirmed", "rank": null}`)
	g.board().Ranks()
}
