package ranking

import (
	"bytes"
	"cmp"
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
	Part         string
	Score        string // in a game of times, also as in 1:23.456
	TimeSpent    string // seconds
	SubmittedAt  time.Time
	SubmissionID string
	Metadata     string // a JSON object
	Summary      *backend.Summary
}

// Identify returns the player that a draft names. Where players go by name the id may be empty, and it is
// for the game's register of people to find it. A department takes the game's own spelling if it is listed.
// Whether it has to be listed is for the caller to say.
func Identify(game *backend.Game, draft *Draft) (backend.Person, *backend.Error) {
	name, err := CleanText("name", draft.Name, MaxName)
	if err != nil {
		return backend.Person{}, err
	}
	person := backend.Person{UserID: draft.UserID, Name: name}
	for _, kind := range backend.NamedKinds {
		group, err := CleanGroup(game, draft.Group(kind))
		if err != nil {
			return backend.Person{}, err
		}
		person.Join(group)
	}
	if game.IdentifyBy == backend.ByID || person.UserID != "" {
		return person, CheckUserID(person.UserID)
	}
	if name == "" {
		return person, backend.ErrRequired.On("name")
	}
	return person, nil
}

// CleanGroup checks the name of a department or a team, and gives it the spelling on the game's list.
func CleanGroup(game *backend.Game, group backend.Group) (_ backend.Group, err *backend.Error) {
	group.Name, err = CleanText(string(group.Kind), group.Name, MaxGroupName)
	if group.Kind == backend.Department {
		group.Name, _ = AsListed(game.Departments, group.Name)
	}
	return group, err
}

// CheckFigures reads a score, and the time that it took, into a record.
func CheckFigures(game *backend.Game, record *backend.Record, score, timeSpent string) (err *backend.Error) {
	if record.Score, err = parseSubmitted(game, score); err != nil {
		return err
	}
	if timeSpent != "" && game.Timing != backend.Untimed {
		record.TimeSpent, err = ParseFixed("time_spent", timeSpent, 3, 1, MaxTimeSpent)
	}
	return err
}

// Check turns a draft into a score record that every store can hold, or says what is wrong with it.
func Check(game *backend.Game, draft *Draft, now time.Time) (backend.Record, *backend.Error) {
	person, err := Identify(game, draft)
	if err != nil {
		return backend.Record{}, err
	}
	record := backend.Record{Kind: backend.KindScore, UserID: person.UserID, Name: person.Name, Groups: person.Groups}
	if err := CheckFigures(game, &record, draft.Score, draft.TimeSpent); err != nil {
		return record, err
	}
	if at := draft.SubmittedAt; !at.IsZero() {
		record.SubmittedAt = backend.MillisOf(at)
		if record.SubmittedAt <= 0 || at.After(now.Add(clockError)) {
			return record, backend.ErrBadValue.On("submitted_at",
				backend.Text{English: "between 1970 and now", Chinese: " 1970 年至今的时间"})
		}
	}
	part, err := checkPart(game, draft.Part, cmp.Or(draft.SubmittedAt, now))
	if err != nil {
		return record, err
	}
	metadata, err := cleanMetadata(draft.Metadata)
	if err != nil {
		return record, err
	}
	if part != "" || metadata != "" {
		record.Detail = &backend.Detail{Part: part, Metadata: metadata}
	}
	if draft.SubmissionID != "" {
		// This goes by what was sent, so that a retry has the same id whoever the name has come to stand for.
		sender := record.UserID
		if sender == "" {
			sender = IDOfName(record.Name, record.Department)
		}
		record.ID = game.RepeatableID("submission", sender, draft.SubmissionID)
	}
	return record, CheckText("submission_id", draft.SubmissionID, MaxSubmissionID)
}

func cleanMetadata(text string) (string, *backend.Error) {
	if text == "" {
		return "", nil
	}
	var compact bytes.Buffer
	isObject := json.Compact(&compact, []byte(text)) == nil && compact.Bytes()[0] == '{'
	if !isObject || compact.Len() > MaxMetadata || !utf8.ValidString(text) {
		return "", backend.ErrBadValue.On("metadata",
			backend.Text{English: "a JSON object of at most 2 KiB", Chinese: "不超过 2 KiB 的 JSON 对象"})
	}
	return compact.String(), nil
}
