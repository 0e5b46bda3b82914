package backend

import (
	"encoding/json"
	"maps"
	"strconv"
	"time"
)

// ErrChanged refuses an action whose caller was looking at a state that has since changed.
var ErrChanged = Define(Conflict, "changed",
	"%s has changed since it was read, so nothing was done", "%s在读取之后已被更改，本次操作未执行")

var errNoSuchPart = Define(Invalid, "invalid_value",
	"%s names %.64q, which this request cannot check", "%s 中的 %.64q 不是此请求可以核对的内容")

// Seen is one part of the state that an action depends on, with the version that the caller saw.
type Seen struct{ Part, Version string }

// Versions gives the present version of each part of a state. A version changes when its part does, and
// only then, so a change to one part never gets in the way of an action that depends on another.
type Versions map[string]string

// The parts that are not fields of GameInfo.
const (
	PartGame   = "game"         // differs for a game that was deleted and registered again
	PartRoster = "roster"       // changes whenever the roster is replaced
	PartStatus = "score_status" // its version is the score's Status
	PartPoints = "score"        // its version is an attempt's score, as replies write it
	PartTime   = "time_spent"   // its version is an attempt's time, as replies write it, or 0
	PartHidden = "hidden"       // its version is true or false
)

// VersionLength makes versions short enough for a URL. Two that differ agree by chance once in 2^40 times.
const VersionLength = 8

// Check fails with ErrChanged, which names the first part that is no longer as it was seen.
func (v Versions) Check(seen []Seen) error {
	for _, each := range seen {
		present, known := v[each.Part]
		if !known {
			return errNoSuchPart.On("seen", each.Part)
		}
		if present != each.Version {
			return ErrChanged.On(each.Part)
		}
	}
	return nil
}

// Versions has a part for each field that the admin is shown. The screening settings are also parts one
// by one, with names such as anticheat.sigmas. Versions are made from values and not from positions in the
// log, so they stay true when the log goes back.
func (g *Game) Versions(now time.Time) Versions {
	versions := Versions{}
	add := func(part, value string) { versions[part] = g.Sign("version", part, value)[:VersionLength] }
	add(PartGame, g.ID)
	add(PartRoster, strconv.FormatInt(g.RosterAt, 10))
	for name, value := range fieldsOf(g.FullInfo(now)) {
		add(name, string(value))
	}
	anticheat := g.Anticheat
	anticheat.Thresholds = new(anticheat.Limits()) // a game that was stored without any still has these parts
	for name, value := range fieldsOf(anticheat) {
		add("anticheat."+name, string(value))
	}
	return versions
}

// fieldsOf takes a struct that is always valid as JSON.
func fieldsOf(value any) (fields map[string]json.RawMessage) {
	encoded, _ := json.Marshal(value)
	_ = json.Unmarshal(encoded, &fields)
	return fields
}

// CheckSeen fails unless all that the caller saw is still so. No other append can come between this check and
// the batch's own records, on any instance. others holds the action's parts that are not the game's, or is nil.
func (b *Batch) CheckSeen(seen []Seen, others Versions) error {
	if len(seen) == 0 {
		return nil
	}
	versions := b.Game.Versions(b.Now)
	maps.Copy(versions, others)
	return versions.Check(seen)
}
