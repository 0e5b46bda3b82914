package screening_test

import "testing"

func TestACaseOfAnEarlierRoundKeepsItsDecimals(t *testing.T) {
	b := newBroker(t)
	s := start(t, b.settings())
	g := register(s.Client, "g", object{"decimals": 1})
	outlived := g.send("ada", 7.5)
	g.reset()
	g.configure(object{"decimals": 3}).OK()

	b.up()
	awaitIdle(t, s.Client)
	stopped(g.play("bo", 1.125, scripted), "rejected", "instant_answers")
	const both = `{"scores": [{"score": 1.125}, {"score": 7.5, "reason_code": "round_over"}]}`
	s.Admin().Get(review + "/suspicious?status=rejected").Has(both)
	s.Admin().Get(review + "/notices").Has(both)
	s.Admin().Get(review + "/scores/" + outlived).Has(`{"score": 7.5, "status": "rejected", "reason_code": "round_over"}`)
	stats(s.Client).Has(`{"screened": 2, "rejected": 2}`)
}

func TestEachRoundIsScreenedByItsOwnScoresAndRules(t *testing.T) {
	s := start(t)
	g := register(s.Client, "g", object{"anticheat": object{"max_per_minute": 0, "max_score": 80}})
	for range 5 {
		g.play("ada", 10).OK()
	}
	held := stopped(g.play("ada", 70), "suspicious", "unusual_score")
	g.reset()
	g.configure(object{"decimals": 2, "order": "asc"}).OK()
	s.Admin().Get(review + "/scores/" + held).Has(`{"score": 70, "history": [10, 10, 10, 10, 10], "reason_code": "round_over"}`)

	g.play("ada", 0.01).OK() // far below the last round's scores, which say nothing of this one
	stopped(g.play("bo", 80.01), "rejected", "implausible_score")
	for range 5 {
		g.play("bo", 79.5).OK()
	}
	held = stopped(g.play("bo", 1.25), "suspicious", "unusual_score")
	s.Admin().Get(review + "/scores/" + held).Has(`{"history": [79.5, 79.5, 79.5, 79.5, 79.5], "evidence": {"mean": 79.5}}`)
}
