package files

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"ladder/backend"
	"ladder/backend/store/journal"
)

// version is a file or its backup, read when first needed. A missing one has no records.
type version struct {
	path     string
	isBackup bool
	read     func() (contents, error)
}

// versionsOf returns the file and then its backup.
func versionsOf(path string, parse func(io.Reader) (contents, error)) []version {
	lazily := func(path string) func() (contents, error) {
		return sync.OnceValues(func() (contents, error) { return readFile(path, parse) })
	}
	return []version{{path, false, lazily(path)}, {path + backupEnd, true, lazily(path + backupEnd)}}
}

// usable returns a version's contents, unless it is damaged. A file that is missing counts as empty only
// if it has no backup, which would show that it was deleted.
func (v version) usable() (contents, bool) {
	read, err := v.read()
	if errors.Is(err, fs.ErrNotExist) {
		return read, v.isBackup || !exists(v.path+backupEnd)
	}
	return read, err == nil
}

// Open reads the log from dir. Where a file is damaged or deleted, its backup and the journal stand in
// for it. If they cannot make the log whole, Open fails and changes nothing.
func Open(dir string, journal journal.Journal) (*Log, error) {
	l, err := Inspect(dir, journal)
	if err == nil && l.NeedsRepair() {
		slog.Warn("recovered the contest from its backup and the journal", "scores", l.head.Scores)
		if err := l.checkpoint(); err != nil {
			slog.Error("cannot write the score files yet", "error", err)
		}
	}
	return l, err
}

// NeedsRepair reports whether a backup had to stand in for a file.
func (l *Log) NeedsRepair() bool { return l.recovered }

// Inspect is Open without the repair, for a log that will only be read. The journal may be nil.
func Inspect(dir string, journal journal.Journal) (*Log, error) {
	l := newLog(dir, journal)
	tail, err := l.replay()
	if err != nil {
		return nil, err
	}
	scores := versionsOf(l.saver.scores.path, readScores)
	contests := versionsOf(l.saver.contest.path, readContest)
	newest, err := contests[0].read()
	if errors.Is(err, errLaterFormat) {
		return nil, fmt.Errorf("%s: %w", contests[0].path, err)
	}
	for _, contestFile := range contests {
		for _, scoresFile := range scores {
			// Even where its backup stands in for contest.json, the log must be as long as that file says.
			if l.load(scoresFile, contestFile, tail, newest.head) {
				return l, nil
			}
		}
	}
	return nil, refusal(dir, slices.Concat(scores, contests))
}

// replay returns the records that the journal has.
func (l *Log) replay() (*records, error) {
	tail := &records{}
	if l.journal == nil {
		return tail, nil
	}
	for entry, err := range l.journal.Replay(0) {
		if err != nil {
			return nil, err
		}
		for i := range entry.Records {
			tail.add(&entry.Records[i])
		}
		l.position = entry.Position
	}
	return tail, nil
}

// load fills the log from a version of each file and the journal's records, if together they make a whole
// log of at least that length. Otherwise it changes nothing, and returns false.
func (l *Log) load(scoresFile, contestFile version, tail *records, length int64) bool {
	scores, scoresUsable := scoresFile.usable()
	contest, contestUsable := contestFile.usable()
	if !scoresUsable || !contestUsable {
		return false
	}
	places, whole := merge(&scores.records, &contest.records, tail)
	if !whole || int64(len(places)) < max(length, contest.head) {
		return false
	}
	for _, place := range places {
		record := place.record()
		if l.head.Game != nil {
			record.Game = l.head.Game.Key
		}
		l.index(&record)
	}
	// The next checkpoint sets aside a file that is not noted as good here.
	if !scoresFile.isBackup {
		l.saver.scores.good = scores.seen
	}
	if !contestFile.isBackup {
		l.saver.contest.good = contest.seen
	}
	l.recovered = scoresFile.isBackup || contestFile.isBackup
	if !l.recovered && int64(scores.records.len()) == l.head.Scores {
		l.saver.saved = contest.head
	}
	return true
}

// place is where a record was found.
type place struct {
	seq   int64
	part  *records
	index int
}

func (p place) record() backend.Record { return p.part.at(p.index) }

func (p place) isSameRecord(other place) bool {
	return p.seq == other.seq && p.part.labelAt(p.index).id == other.part.labelAt(other.index).id
}

// merge puts records in order, once each, and reports whether they are one game's log without a gap.
func merge(parts ...*records) ([]place, bool) {
	var places []place
	var games []backend.GameKey
	for _, part := range parts {
		games = append(games, part.games...)
		places = slices.Grow(places, part.len())
		for i := range part.len() {
			places = append(places, place{part.labelAt(i).seq, part, i})
		}
	}
	if len(places) == 0 {
		return nil, true
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(a.seq, b.seq) })
	places = slices.CompactFunc(places, place.isSameRecord)
	for i, place := range places {
		if place.seq != int64(i+1) {
			return nil, false
		}
	}
	first := places[0].record()
	hasOtherGame := slices.ContainsFunc(games, func(game backend.GameKey) bool { return game != first.Game })
	return places, !hasOtherGame && first.Details().State != nil
}

func refusal(dir string, versions []version) error {
	lines := []string{"the files in " + dir + " do not add up to the whole contest, and were left as they are:"}
	for _, v := range versions {
		read, err := v.read()
		state := fmt.Sprintf("readable, with %d records", read.records.len())
		if errors.Is(err, fs.ErrNotExist) {
			state = "missing"
		} else if err != nil {
			state = "damaged: " + err.Error()
		}
		lines = append(lines, fmt.Sprintf("  %s is %s", filepath.Base(v.path), state))
	}
	return errors.New(strings.Join(lines, "\n") + "\nRestore them from a backup, or start afresh with --data and a new directory")
}

// Replace makes dir hold just the given log, which must start with its game's first record. The
// journal is emptied first. Interrupted, it can be run again.
func Replace(dir string, journal journal.Journal, records []*backend.Record) error {
	if err := journal.Release(math.MaxUint64); err != nil {
		return err
	}
	l := newLog(dir, journal)
	for _, record := range records {
		l.index(record)
	}
	for _, name := range Names {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return l.Close()
}

// Exists reports whether dir holds any of the store's files.
func Exists(dir string) bool {
	return slices.ContainsFunc(Names, func(name string) bool { return exists(filepath.Join(dir, name)) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
