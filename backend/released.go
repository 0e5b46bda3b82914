package backend

import "encoding/json"

// UnmarshalJSON reads a stored state. The first release stored no rules for identity, groups and time,
// since it derived them from the game's id. Such a state gets the rules that it was played under.
func (g *Game) UnmarshalJSON(data []byte) error {
	type stored Game // without this method
	if err := json.Unmarshal(data, (*stored)(g)); err != nil {
		return err
	}
	switch {
	case g.IdentifyBy != "":
	case g.ID == QuizID:
		g.IdentifyBy, g.GroupKinds, g.Timing = ByName, []GroupKind{Department}, TimeRequired
	default:
		g.IdentifyBy, g.GroupKinds, g.Timing = ByID, []GroupKind{}, TimeOptional
	}
	return nil
}
