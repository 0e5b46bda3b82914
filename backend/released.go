package backend

import (
	"cmp"
	"encoding/json"
)

// UnmarshalJSON reads a stored state. The first release stored no rules for identity and time, since it
// derived them from the game's id. Such a state gets the rules that it was played under.
func (g *Game) UnmarshalJSON(data []byte) error {
	type stored Game // without this method
	if err := json.Unmarshal(data, (*stored)(g)); err != nil {
		return err
	}
	g.Visibility = cmp.Or(g.Visibility, Public)
	g.Format = cmp.Or(g.Format, AsNumber)
	g.GroupScore.By = cmp.Or(g.GroupScore.By, Average)
	switch {
	case g.IdentifyBy != "":
	case g.ID == QuizID:
		g.IdentifyBy, g.Timing = ByName, TimeRequired
	default:
		g.IdentifyBy, g.Timing = ByID, TimeOptional
	}
	return nil
}
