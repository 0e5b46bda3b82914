package ranking

import (
	"bytes"
	"encoding/json"
	"time"
	"unicode/utf8"

	"ladder/backend"
)

// Limits on a submission.
const (
	MaxTimeSpent    = 1_000_000_000_000 // milliseconds: over 30 years
	MaxMetadata     = 2048              // bytes
	MaxSubmissionID = 128
	// clockError is how far in the future a given time may lie, as the sender's clock may be off.
	clockError = 5 * time.Minute
)

// Draft is a submission that has not been checked yet. Its numbers are decimal text, so that nothing
// is rounded before the game's rules see it; an empty one is absent.
type Draft struct {
	UserID string
	Name   string
	backend.Groups
	Score        string
	TimeSpent    string // seconds
	SubmittedAt  time.Time
	SubmissionID string
	Metadata     string // a JSON object
	Summary      *backend.Summary
}

// Identify returns the player that a draft names, in the groups that the game uses. A department takes the
// game's own spelling if it is listed. Whether it has to be listed is for the caller to say.
func Identify(game *backend.Game, draft *Draft) (backend.Person, *backend.Error) {
	name, err := CleanText("name", draft.Name, MaxName)
	if err != nil {
		return backend.Person{}, err
	}
	if name == "" && game.IdentifyBy == backend.ByName {
		return backend.Person{}, backend.ErrRequired.On("name")
	}
	person := backend.Person{UserID: draft.UserID, Name: name}
	for _, kind := range game.GroupKinds {
		group := draft.Group(kind)
		if group.Name, err = CleanText(string(kind), group.Name, MaxGroupName); err != nil {
			return backend.Person{}, err
		}
		person.Join(group)
	}
	person.Department = asListed(game.Departments, person.Department)
	if game.IdentifyBy == backend.ByName {
		person.UserID = IDOfName(name, person.Department)
	}
	return person, CheckUserID(person.UserID)
}

// Check turns a draft into a score record that every store can hold, or says what is wrong with it.
func Check(game *backend.Game, draft *Draft, now time.Time) (backend.Record, *backend.Error) {
	person, err := Identify(game, draft)
	if err != nil {
		return backend.Record{}, err
	}
	record := backend.Record{Kind: backend.KindScore, UserID: person.UserID, Name: person.Name, Groups: person.Groups}
	if record.Score, err = ParseFixed("score", draft.Score, game.Decimals, game.MinScore, game.MaxScore); err != nil {
		return record, err
	}
	if draft.TimeSpent != "" && game.Timing != backend.Untimed {
		if record.TimeSpent, err = ParseFixed("time_spent", draft.TimeSpent, 3, 1, MaxTimeSpent); err != nil {
			return record, err
		}
	}
	if at := draft.SubmittedAt; !at.IsZero() {
		record.SubmittedAt = backend.MillisOf(at)
		if record.SubmittedAt <= 0 || at.After(now.Add(clockError)) {
			return record, backend.ErrBadValue.On("submitted_at",
				backend.Text{English: "between 1970 and now", Chinese: " 1970 年至今的时间"})
		}
	}
	if draft.Metadata != "" {
		metadata, err := cleanMetadata(draft.Metadata)
		if err != nil {
			return record, err
		}
		record.Detail = &backend.Detail{Metadata: metadata}
	}
	if draft.SubmissionID != "" {
		record.ID = game.RepeatableID("submission", record.UserID, draft.SubmissionID)
	}
	return record, CheckText("submission_id", draft.SubmissionID, MaxSubmissionID)
}

func cleanMetadata(text string) (string, *backend.Error) {
	var compact bytes.Buffer
	isObject := json.Compact(&compact, []byte(text)) == nil && compact.Bytes()[0] == '{'
	if !isObject || compact.Len() > MaxMetadata || !utf8.ValidString(text) {
		return "", backend.ErrBadValue.On("metadata",
			backend.Text{English: "a JSON object of at most 2 KiB", Chinese: "不超过 2 KiB 的 JSON 对象"})
	}
	return compact.String(), nil
}
