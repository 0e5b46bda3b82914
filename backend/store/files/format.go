package files

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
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

// contestFormat is the version of both files. Version 1 is read in the same way. A program that knows only that
// one refuses version 2, where it would otherwise show a private game to everyone.
const contestFormat = 2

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
	Name           string          `json:"name"`
	Department     string          `json:"department"`
	Score          json.Number     `json:"score"`
	Decimals       int             `json:"decimals,omitempty"` // those of its round, which make it exact
	TimeSpent      json.Number     `json:"time_spent,omitempty"`
	SubmittedAt    time.Time       `json:"submitted_at"`
	Seq            int64           `json:"seq"`
	ID             string          `json:"id"`
	UserID         string          `json:"user_id"`
	backend.Groups                 // the other kinds; the department comes first, and is written even if it is empty
	Source         backend.Source  `json:"source"`
	Charge         backend.Charge  `json:"charge,omitzero"`
	LoggedAt       time.Time       `json:"logged_at,omitzero"` // where that is not SubmittedAt
	Detail         *backend.Detail `json:"detail,omitempty"`
	Checksum       *uint32         `json:"checksum"`
}

// scores.json is an array with an element on each line, so a later version is an earlier one less its
// ending, plus more lines.
const (
	scoresStart = "["
	scoresEnd   = "\n]\n"
)

// appendScores writes the scores among the records that follow a head, and the file's ending.
func appendScores(w io.Writer, head backend.Head, log *records) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	for int(head.Seq) < log.len() {
		record := log.at(int(head.Seq))
		head.Advance(&record)
		if record.Kind != backend.KindScore {
			continue
		}
		line.Reset()
		if head.Scores > 1 {
			line.WriteByte(',')
		}
		line.WriteByte('\n')
		if err := encoder.Encode(scoreOf(&record, head.Game)); err != nil {
			return err
		}
		line.Truncate(line.Len() - 1) // the encoder's own line break would come before the comma
		if _, err := line.WriteTo(w); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, scoresEnd)
	return err
}

// scoreOf takes the game as it was when the record was logged.
func scoreOf(record *backend.Record, game *backend.Game) *score {
	element := &score{
		Seq: record.Seq, ID: record.ID, UserID: record.UserID, Name: record.Name, Department: record.Department, Groups: record.Groups,
		Score: json.Number(game.Points(record.Score).String()), Decimals: game.Decimals,
		SubmittedAt: record.SubmittedAt.Time(), Source: record.Source, Detail: record.Detail, Checksum: new(scoreChecksum(record)),
		Charge: record.Charge,
	}
	if record.TimeSpent != 0 {
		element.TimeSpent = json.Number(backend.Seconds(record.TimeSpent).String())
	}
	if record.At != record.SubmittedAt {
		element.LoggedAt = record.At.Time()
	}
	return element
}

func readScores(r io.Reader) (contents, error) {
	decoder := json.NewDecoder(r)
	if token, err := decoder.Token(); err != nil || token != json.Delim('[') {
		return contents{}, errors.New("it is not a JSON array")
	}
	var read contents
	for decoder.More() {
		record, err := readScore(decoder)
		if err != nil {
			return read, fmt.Errorf("score %d: %w", read.records.len()+1, err)
		}
		read.records.add(record)
	}
	if _, err := decoder.Token(); err != nil {
		return read, errors.New("it is cut short")
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return read, errors.New("something follows the array")
	}
	return read, nil
}

func readScore(decoder *json.Decoder) (*backend.Record, error) {
	var s score
	switch err := decoder.Decode(&s); {
	case err != nil:
		return nil, err
	case s.Seq == 0 && s.ID == "":
		return nil, errors.New("it has no seq or id; to load a file that Ladder did not write, move it out and use `ladder import`")
	case s.Seq <= 0, s.SubmittedAt.IsZero(), slices.Contains([]string{s.ID, s.UserID, s.Name, string(s.Score)}, ""):
		return nil, errors.New("a field is missing")
	case s.Decimals < 0, s.Decimals > ranking.MaxDecimals:
		return nil, errEdited
	}
	units, problem := ranking.ParseFixed("score", string(s.Score), s.Decimals, -backend.MaxScore, backend.MaxScore)
	if problem != nil {
		return nil, problem
	}
	record := &backend.Record{
		Seq: s.Seq, ID: s.ID, Kind: backend.KindScore, UserID: s.UserID, Name: s.Name, Groups: s.Groups, Score: units,
		At: backend.MillisOf(s.SubmittedAt), SubmittedAt: backend.MillisOf(s.SubmittedAt), Source: s.Source, Detail: s.Detail,
		Charge: s.Charge,
	}
	record.Department = s.Department
	if !s.LoggedAt.IsZero() {
		record.At = backend.MillisOf(s.LoggedAt)
	}
	if s.TimeSpent != "" {
		record.TimeSpent, problem = ranking.ParseFixed("time_spent", string(s.TimeSpent), 3, 1, ranking.MaxTimeSpent)
		if problem != nil {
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
	hasFacts := err == nil && len(facts) > 0 && !slices.Contains(facts, nil)
	if !hasFacts || facts[0].Details().State == nil {
		return contents{}, errors.New("it does not describe a contest")
	}
	read := contents{head: file.Head}
	for _, fact := range facts {
		read.records.add(fact)
	}
	return read, verify(file.Checksum, factsChecksum(file.Facts))
}

// Checksums expose a value that was edited by hand, which would otherwise become part of the log. They
// cover what a file says and not its spacing. A file that has none is taken as it is.

var errEdited = errors.New("it has been edited; to change scores, use the console or `ladder import`")

// verify compares a stored checksum, which may be absent, with the one of what was read.
func verify(stored *uint32, actual uint32) error {
	if stored != nil && *stored != actual {
		return errEdited
	}
	return nil
}

// scoreChecksum is part of the stored format: its fields and their order must not change.
func scoreChecksum(r *backend.Record) uint32 {
	data := make([]byte, 0, 256)
	for _, number := range [...]int64{r.Seq, r.Score, r.TimeSpent, int64(r.SubmittedAt), int64(r.At)} {
		data = binary.AppendVarint(data, number)
	}
	texts := append(make([]string, 0, 8), r.ID, r.UserID, r.Name)
	// The format began with two kinds of group. A later kind counts only where it is set, so that the
	// checksums in older files stay right.
	for i, kind := range backend.GroupKinds {
		if name := r.Group(kind).Name; i < 2 || name != "" {
			texts = append(texts, name)
		}
	}
	texts = append(texts, string(r.Source), r.Details().Metadata)
	if part := r.Details().Part; part != "" {
		texts = append(texts, part)
	}
	if r.Details().AllTimeOnly {
		texts = append(texts, "all time only")
	}
	for _, text := range texts {
		data = append(append(data, text...), 0)
	}
	return crc32.ChecksumIEEE(data)
}

func factsChecksum(facts json.RawMessage) uint32 {
	var compact bytes.Buffer
	_ = json.Compact(&compact, facts) // it has been parsed already
	return crc32.ChecksumIEEE(compact.Bytes())
}
