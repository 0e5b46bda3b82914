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

// version is a file or its backup, read when first needed.
type version struct {
	path string
	read func() (contents, error)
}

func versionsOf(path string, parse func(io.Reader) (contents, error)) [2]version {
	var versions [2]version
	for i, path := range [2]string{path, path + backupEnd} {
		versions[i] = version{path, sync.OnceValues(func() (contents, error) { return readFile(path, parse) })}
	}
	return versions
}

// usable returns a version's contents; a missing file is an empty one.
func (v version) usable() (contents, bool) {
	read, err := v.read()
	return read, err == nil || errors.Is(err, fs.ErrNotExist)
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
	scores, facts := versionsOf(l.saver.scores.path, readScores), versionsOf(l.saver.contest.path, readContest)
	if _, err := facts[0].read(); errors.Is(err, errLaterFormat) {
		return nil, fmt.Errorf("%s: %w", facts[0].path, err)
	}
	for _, choice := range [][2]int{{0, 0}, {1, 0}, {0, 1}, {1, 1}} {
		fromScores, scoresUsable := scores[choice[0]].usable()
		fromFacts, factsUsable := facts[choice[1]].usable()
		if !scoresUsable || !factsUsable || lacks(scores, choice[0]) || lacks(facts, choice[1]) {
			continue
		}
		records, whole := merge(fromScores.records, fromFacts.records, tail)
		// Passing over contest.json must not also pass over its word on how long the log is.
		if newest, _ := facts[0].read(); !whole || int64(len(records)) < max(newest.head, fromFacts.head) {
			continue
		}
		for _, record := range records {
			record.Game = records[0].Game
			l.index(record)
		}
		l.adopt(choice, fromScores, fromFacts)
		return l, nil
	}
	return nil, refusal(dir, slices.Concat(scores[:], facts[:]))
}

func (l *Log) replay() (tail []*backend.Record, err error) {
	if l.journal == nil {
		return nil, nil
	}
	for entry, err := range l.journal.Replay(0) {
		if err != nil {
			return nil, err
		}
		for i := range entry.Records {
			tail = append(tail, &entry.Records[i])
		}
		l.position = entry.Position
	}
	return tail, nil
}

// lacks reports whether the chosen version is a missing file whose backup exists, and so knows better.
func lacks(versions [2]version, choice int) bool {
	if _, err := versions[0].read(); choice != 0 || err == nil {
		return false
	}
	_, err := os.Stat(versions[1].path)
	return err == nil
}

// adopt notes which files are good. The next checkpoint sets the others aside.
func (l *Log) adopt(choice [2]int, scores, facts contents) {
	s := &l.saver
	if choice[0] == 0 {
		s.scores.good = scores.seen
	}
	if choice[1] == 0 {
		s.contest.good = facts.seen
	}
	l.recovered = choice != [2]int{}
	if !l.recovered && int64(len(scores.records)) == l.head.Scores {
		s.saved = facts.head
	}
}

// merge puts records in order, once each, and reports whether they are one game's log without a gap.
func merge(parts ...[]*backend.Record) ([]*backend.Record, bool) {
	records := slices.Concat(parts...)
	slices.SortStableFunc(records, func(a, b *backend.Record) int { return cmp.Compare(a.Seq, b.Seq) })
	records = slices.CompactFunc(records, func(a, b *backend.Record) bool { return a.Seq == b.Seq && a.ID == b.ID })
	for i, record := range records {
		if record.Seq != int64(i+1) || record.Game != 0 && record.Game != records[0].Game {
			return nil, false
		}
	}
	return records, len(records) == 0 || records[0].Details().State != nil
}

func refusal(dir string, versions []version) error {
	lines := []string{"the files in " + dir + " do not add up to the whole contest, and were left as they are:"}
	for _, v := range versions {
		read, err := v.read()
		state := fmt.Sprintf("readable, with %d records", len(read.records))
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
	if err := Remove(dir); err != nil {
		return err
	}
	return l.Close()
}

// Exists reports whether dir holds any of the store's files.
func Exists(dir string) bool {
	return slices.ContainsFunc(paths(dir), func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	})
}

// Remove deletes the store's files.
func Remove(dir string) error {
	for _, path := range paths(dir) {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func paths(dir string) []string {
	paths := make([]string, len(Names))
	for i, name := range Names {
		paths[i] = filepath.Join(dir, name)
	}
	return paths
}
