// Package trail is the audit trail: who did which administrative act, and to what. (Package audit is
// something else, the check of the ranks against the log.)
package trail

import (
	"encoding/json"
	"strings"
	"time"

	"ladder/backend/auth"
)

// Outcome is what became of an act.
type Outcome string

// The outcomes.
const (
	// Unknown is the outcome of an act that is under way, or during which the server failed or was killed.
	Unknown Outcome = "unknown"
	Done    Outcome = "done"
	// Refused withdraws the entry with the same id. It is never listed.
	Refused Outcome = "refused"
)

// ErasedActor takes the place of the name of someone who has been erased.
const ErasedActor = "erased user"

// Entry is one act. Its JSON is both the API's and a stored format.
type Entry struct {
	// ID sorts as the entries do, oldest first.
	ID      string    `json:"id"`
	At      time.Time `json:"at,omitzero"`
	Actor   string    `json:"actor,omitempty"`
	Role    auth.Role `json:"role,omitempty"`
	KeyID   string    `json:"key_id,omitempty"`   // of a named key
	ActorID string    `json:"actor_id,omitempty"` // of a person who is signed in
	Action  string    `json:"action,omitempty"`
	Outcome Outcome   `json:"outcome"`
	GameID  string    `json:"game_id,omitempty"`

	// Players are named in these fields and never in Details, so that an erasure finds them.
	UserID     string `json:"user_id,omitempty"`
	UserName   string `json:"user_name,omitempty"`
	UserErased bool   `json:"user_erased,omitempty"`
	MergeInto  string `json:"merge_into,omitempty"`

	Details map[string]json.RawMessage `json:"details,omitempty"`
}

// The most that an entry keeps of one value.
const (
	maxText  = 200 // characters
	maxItems = 1000
)

// Note records a fact about the act, under the name that it has in the entry's JSON or in its details.
// The value is as encoding/json decodes one. An object is left out, since it could hold anything.
func (e *Entry) Note(name string, value any) {
	text, isText := value.(string)
	fields := map[string]*string{"game_id": &e.GameID, "user_id": &e.UserID, "user_name": &e.UserName, "merge_into": &e.MergeInto}
	if field, isField := fields[name]; isField {
		if isText {
			*field = clean(text)
		}
		return
	}
	kept := keepable(value)
	if kept == nil {
		return
	}
	if e.Details == nil {
		e.Details = map[string]json.RawMessage{}
	}
	e.Details[name], _ = json.Marshal(kept) // it has just come from JSON
}

func keepable(value any) any {
	switch value := value.(type) {
	case string:
		return clean(value)
	case bool, json.Number:
		return value
	case []any:
		texts := []string{}
		for _, item := range value[:min(len(value), maxItems)] {
			if text, ok := item.(string); ok {
				texts = append(texts, clean(text))
			}
		}
		return texts
	default:
		return nil
	}
}

// clean makes a request's text short, and fit for PostgreSQL. One entry that it refused would hold up all the
// others that wait to be forwarded.
func clean(text string) string {
	characters := []rune(strings.ReplaceAll(text, "\x00", "\uFFFD")) // this also replaces what is not UTF-8
	return string(characters[:min(len(characters), maxText)])
}

// Filter picks entries. A field that is empty picks them all.
type Filter struct {
	GameID, Actor, KeyID, ActorID, Action, UserID string
	// Before is the id of an entry, and picks the older ones.
	Before string
	// Limit is how many of the newest are wanted.
	Limit int
}

// Matches reports whether the filter picks an entry.
func (f Filter) Matches(e *Entry) bool {
	for _, pair := range [][2]string{
		{f.GameID, e.GameID}, {f.Actor, e.Actor}, {f.KeyID, e.KeyID}, {f.ActorID, e.ActorID}, {f.Action, e.Action}, {f.UserID, e.UserID},
	} {
		if wanted, actual := pair[0], pair[1]; wanted != "" && wanted != actual {
			return false
		}
	}
	return f.Before == "" || e.ID < f.Before
}

func (f Filter) cleaned() Filter {
	for _, field := range []*string{&f.GameID, &f.Actor, &f.KeyID, &f.ActorID, &f.Action, &f.UserID, &f.Before} {
		*field = clean(*field)
	}
	return f
}
