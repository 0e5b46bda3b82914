package files

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
)

// The files in the data directory.
const (
	ScoresFile  = "scores.json"
	ContestFile = "contest.json"
	backupEnd   = ".bak"
)

// Names lists the store's files.
var Names = []string{ScoresFile, ScoresFile + backupEnd, ContestFile, ContestFile + backupEnd}

// contestFormat is the version of both files.
const contestFormat = 1

var errLaterFormat = errors.New("it was written by a later version of Ladder; use that version")

// contest is contest.json: the settings and every other fact.
type contest struct {
	Format int `json:"format"`
	// Head is the end of the log when the file was written. It exposes a scores.json that is too short.
	Head     int64           `json:"head"`
	Checksum *uint32         `json:"checksum"` // of Facts
	Facts    json.RawMessage `json:"facts"`    // a list of records
}

// score is one element of scores.json.
type score struct {
	Name        string          `json:"name"`
	Department  string          `json:"department"`
	Score       json.Number     `json:"score"`
	Decimals    int             `json:"decimals,omitempty"` // those of its round, which make it exact
	TimeSpent   json.Number     `json:"time_spent,omitempty"`
	SubmittedAt time.Time       `json:"submitted_at"`
	Seq         int64           `json:"seq"`
	ID          string          `json:"id"`
	UserID      string          `json:"user_id"`
	Region      string          `json:"region,omitempty"`
	Source      backend.Source  `json:"source"`
	LoggedAt    time.Time       `json:"logged_at,omitzero"` // where that is not SubmittedAt
	Detail      *backend.Detail `json:"detail,omitempty"`
	Checksum    *uint32         `json:"checksum"`
}

// scores.json is an array with an element on each line, so a later version is an earlier one less its
// ending, plus more lines.
const (
	scoresStart = "["
	scoresEnd   = "\n]\n"
)

// appendScores writes the scores among the records that follow a head, and the file's ending.
func appendScores(w io.Writer, after backend.Head, records []*backend.Record) error {
	head := after
	for _, record := range records {
		head.Advance(record)
		if record.Kind != backend.KindScore {
			continue
		}
		decimals := head.Game.Decimals
		element := score{
			Name: record.Name, Department: record.Department, Score: json.Number(backend.Decimal{Units: record.Score, Places: decimals}.String()),
			Decimals: decimals, SubmittedAt: record.SubmittedAt.Time(),
			Seq: record.Seq, ID: record.ID, UserID: record.UserID, Region: record.Region, Source: record.Source, Detail: record.Detail,
			Checksum: new(scoreChecksum(record)),
		}
		if record.TimeSpent != 0 {
			element.TimeSpent = json.Number(backend.Seconds(record.TimeSpent).String())
		}
		if record.At != record.SubmittedAt {
			element.LoggedAt = record.At.Time()
		}
		line, err := json.Marshal(&element)
		if err != nil {
			return err
		}
		separator := ",\n"
		if head.Scores == 1 {
			separator = "\n"
		}
		if _, err := fmt.Fprintf(w, "%s%s", separator, line); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, scoresEnd)
	return err
}

func readScores(r io.Reader) (contents, error) {
	decoder := json.NewDecoder(r)
	if token, err := decoder.Token(); err != nil || token != json.Delim('[') {
		return contents{}, errors.New("it is not a JSON array")
	}
	var read contents
	for decoder.More() {
		var element score
		if err := decoder.Decode(&element); err != nil {
			return read, fmt.Errorf("score %d: %w", len(read.records)+1, err)
		}
		record, err := element.record()
		if err != nil {
			return read, fmt.Errorf("score %d: %w", len(read.records)+1, err)
		}
		read.records = append(read.records, record)
	}
	if _, err := decoder.Token(); err != nil {
		return read, errors.New("it is cut short")
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return read, errors.New("something follows the array")
	}
	return read, nil
}

func (s *score) record() (*backend.Record, error) {
	if s.Seq == 0 && s.ID == "" {
		return nil, errors.New("it has no seq or id; to load a file that Ladder did not write, move it out and use `ladder import`")
	}
	if s.Seq <= 0 || s.ID == "" || s.UserID == "" || s.Name == "" || s.Score == "" || s.SubmittedAt.IsZero() {
		return nil, errors.New("a field is missing")
	}
	if s.Decimals < 0 || s.Decimals > ranking.MaxDecimals {
		return nil, errEdited
	}
	units, problem := ranking.ParseFixed("score", string(s.Score), s.Decimals, -backend.MaxScore, backend.MaxScore)
	if problem != nil {
		return nil, problem
	}
	record := &backend.Record{
		Seq: s.Seq, ID: s.ID, Kind: backend.KindScore, UserID: s.UserID, Name: s.Name, Groups: backend.Groups{Department: s.Department, Region: s.Region},
		Score: units, SubmittedAt: backend.MillisOf(s.SubmittedAt), Source: s.Source, Detail: s.Detail,
	}
	if record.At = record.SubmittedAt; !s.LoggedAt.IsZero() {
		record.At = backend.MillisOf(s.LoggedAt)
	}
	if s.TimeSpent != "" {
		if record.TimeSpent, problem = ranking.ParseFixed("time_spent", string(s.TimeSpent), 3, 1, ranking.MaxTimeSpent); problem != nil {
			return nil, problem
		}
	}
	return record, verify(s.Checksum, scoreChecksum(record))
}

func writeContest(w io.Writer, head int64, facts []*backend.Record) error {
	encoded, err := json.Marshal(facts)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(contest{contestFormat, head, new(factsChecksum(encoded)), encoded})
}

func readContest(r io.Reader) (contents, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return contents{}, err
	}
	var file contest
	err = json.Unmarshal(data, &file)
	if file.Format > contestFormat {
		return contents{}, errLaterFormat
	}
	if err != nil {
		return contents{}, err
	}
	var facts []*backend.Record
	err = json.Unmarshal(file.Facts, &facts)
	if err != nil || len(facts) == 0 || slices.Contains(facts, nil) || facts[0].Details().State == nil {
		return contents{}, errors.New("it does not describe a contest")
	}
	return contents{records: facts, head: file.Head}, verify(file.Checksum, factsChecksum(file.Facts))
}
