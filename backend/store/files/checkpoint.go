package files

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"ladder/backend"
)

const (
	// idleAfter is the pause in appends after which the files are brought level.
	idleAfter = 300 * time.Millisecond
	// Under load they are written whenever the log has grown by half, so that a score's share of the
	// cost is the same however large they are; and at least this often.
	busyInterval = time.Minute
	busyMinimum  = 10_000
)

// saver is the state of the files.
type saver struct {
	mu              sync.Mutex
	scores, contest guarded
	saved           int64        // the end of the log at the last checkpoint
	inScores        backend.Head // where this process last wrote scores.json up to, if it has
}

func newSaver(dir string) saver {
	return saver{
		scores:  guarded{path: filepath.Join(dir, ScoresFile)},
		contest: guarded{path: filepath.Join(dir, ContestFile)},
	}
}

// Run writes the files behind the journal until ctx ends.
func (l *Log) Run(ctx context.Context) error {
	ticker := time.NewTicker(idleAfter / 3)
	defer ticker.Stop()
	last, rest := time.Now(), time.Duration(0)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		if time.Since(last) < rest || !l.due(last) {
			continue
		}
		started := time.Now()
		err := l.checkpoint()
		// Resting keeps a trickle of scores into a huge file from taking the whole disk.
		last, rest = time.Now(), 3*time.Since(started)
		if err != nil {
			slog.Error("cannot write the score files; the journal keeps every score meanwhile", "error", err)
			rest += 2 * time.Second
		}
	}
}

func (l *Log) due(last time.Time) bool {
	l.saver.mu.Lock()
	defer l.saver.mu.Unlock()
	l.mu.RLock()
	unsaved, idle := l.head.Seq-l.saver.saved, time.Since(l.appended) >= idleAfter
	l.mu.RUnlock()
	if unsaved == 0 {
		return l.saver.saved > 0 && (!l.saver.scores.looksIntact() || !l.saver.contest.looksIntact())
	}
	return idle || unsaved >= max(busyMinimum, l.saver.saved/2) || time.Since(last) >= busyInterval
}

// Close brings the files and their backups level, which leaves the journal empty.
func (l *Log) Close() error {
	if err := l.checkpoint(); err != nil {
		return err
	}
	return l.checkpoint()
}

// checkpoint rewrites both files, and lets the journal drop what both backups now cover.
func (l *Log) checkpoint() error {
	s := &l.saver
	s.mu.Lock()
	defer s.mu.Unlock()
	l.mu.RLock()
	head, position, records := l.head, l.position, l.records
	facts := make([]*backend.Record, len(l.facts))
	for i, seq := range l.facts {
		facts[i] = records[seq-1]
	}
	l.mu.RUnlock()
	if head.Seq == 0 {
		return nil
	}

	err := s.scores.replace(position, func(w io.Writer, intact bool) error {
		if intact && s.inScores.Seq > 0 {
			return errors.Join(s.copyScores(w), appendScores(w, s.inScores, records[s.inScores.Seq:]))
		}
		_, err := io.WriteString(w, scoresStart)
		return errors.Join(err, appendScores(w, backend.Head{}, records))
	})
	if err != nil {
		return err
	}
	s.inScores = head
	if err := s.contest.replace(position, func(w io.Writer, _ bool) error { return writeContest(w, head.Seq, facts) }); err != nil {
		return err
	}
	s.saved = head.Seq
	return l.journal.Release(min(s.scores.backupCovers, s.contest.backupCovers))
}

// copyScores copies scores.json without its ending, which is much cheaper than encoding it again.
func (s *saver) copyScores(w io.Writer) error {
	file, err := os.Open(s.scores.path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.CopyN(w, file, s.scores.good.size-int64(len(scoresEnd)))
	return err
}
