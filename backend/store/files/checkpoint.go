package files

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"sync"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
)

const (
	// idleAfter is the pause in appends after which the files are brought up to date.
	idleAfter = 300 * time.Millisecond
	// Under load they are written whenever the log has grown by half, so that a score's share of the
	// cost is the same however large they are; and at least this often.
	busyInterval = time.Minute
	busyMinimum  = 10_000
)

// saver is the state of the files. Its lock is taken before the log's.
type saver struct {
	mu              sync.Mutex
	scores, contest backedFile
	saved           int64        // the end of the log at the last checkpoint
	inScores        backend.Head // where this process last wrote scores.json up to, if it has
}

// Run writes the files behind the journal until ctx ends.
func (l *Log) Run(ctx context.Context) error {
	last := time.Now()
	for batch.Sleep(ctx, idleAfter/3) {
		if !l.isDue(last) {
			continue
		}
		started := time.Now()
		err := l.checkpoint()
		last = time.Now()
		// Without a rest, a trickle of scores into a huge file would keep the disk busy all the time.
		rest := 3 * last.Sub(started)
		if err != nil {
			slog.Error("cannot write the score files; the journal keeps every score meanwhile", "error", err)
			rest += 2 * time.Second
		}
		batch.Sleep(ctx, rest)
	}
	return nil
}

// isDue reports whether the files should be written now, given when they last were.
func (l *Log) isDue(last time.Time) bool {
	s := &l.saver
	s.mu.Lock()
	defer s.mu.Unlock()
	l.mu.RLock()
	unsaved := l.head.Seq - s.saved
	idle := time.Since(l.appended) >= idleAfter
	l.mu.RUnlock()
	if unsaved == 0 {
		return s.saved > 0 && (!s.scores.looksIntact() || !s.contest.looksIntact())
	}
	return idle || unsaved >= max(busyMinimum, s.saved/2) || time.Since(last) >= busyInterval
}

// Close writes the files twice, so that their backups are up to date too and the journal is left empty.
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
	l.mu.RUnlock()
	if head.Seq == 0 {
		return nil
	}

	err := s.scores.replace(position, func(w io.Writer, intact bool) error {
		if intact && s.inScores.Seq > 0 {
			return errors.Join(s.copyScores(w), appendScores(w, s.inScores, &records))
		}
		_, err := io.WriteString(w, scoresStart)
		return errors.Join(err, appendScores(w, backend.Head{}, &records))
	})
	if err != nil {
		return err
	}
	s.inScores = head
	if err := s.contest.replace(position, func(w io.Writer, _ bool) error { return writeContest(w, head.Seq, records.facts) }); err != nil {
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
