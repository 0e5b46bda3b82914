package scores

import (
	"slices"
	"sync"
	"time"

	"ladder/backend"
)

// awaiting is the submissions of one append that wait for their ranks. They sleep once, share a timer,
// and have their places read in the same round trip that ranks them.
type awaiting struct {
	jobs []*job
	upTo int64 // the end of the append

	timer *time.Timer
	once  sync.Once
}

// waitsPlainly reports whether a submission needs nothing more than the ranks of its new scores.
func (j *job) waitsPlainly() bool {
	sub := j.submission
	return j.err == nil && sub != nil && sub.Wait && !sub.repeated && sub.scores[0].Kind == backend.KindScore
}

// await must come before the records are handed to the followers.
func (l *lane) await(jobs []*job, upTo int64) {
	a := &awaiting{jobs: jobs, upTo: upTo}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.awaiting = append(l.awaiting, a)
	a.timer = time.AfterFunc(l.RankWait, func() {
		l.mu.Lock()
		l.awaiting = slices.DeleteFunc(slices.Clone(l.awaiting), func(other *awaiting) bool { return other == a })
		l.mu.Unlock()
		a.release(func(*submission) {})
	})
	if l.state.replaced {
		a.timer.Reset(0)
	}
}

// abandon ends every wait on a lane that has been replaced, as its followers will rank nothing more.
func (l *lane) abandon() {
	l.announce(func(state *laneState) {
		state.replaced = true
		for _, a := range l.awaiting {
			a.timer.Reset(0)
		}
	})
}

func (a *awaiting) release(note func(*submission)) {
	a.once.Do(func() {
		a.timer.Stop()
		for _, j := range a.jobs {
			note(j.submission)
			close(j.done)
		}
	})
}

// awaitedBy returns those who will have been ranked at seq. The list is never changed in place.
func (l *lane) awaitedBy(seq int64) []*awaiting {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.awaiting[:l.countAwaiting(seq)]
}

func (l *lane) countAwaiting(seq int64) (n int) {
	for n < len(l.awaiting) && l.awaiting[n].upTo <= seq {
		n++
	}
	return n
}

// placesWanted asks for the places of everyone who waits, in order. If they are too many for one short
// script it asks for none, and each reads their own.
func placesWanted(all []*awaiting) *backend.Afterwards {
	var queries []backend.Query
	for _, a := range all {
		for _, j := range a.jobs {
			for i := range j.submission.scores {
				queries = append(queries, playerQuery(backend.Overall, j.submission.scores[i].UserID))
			}
		}
	}
	if len(queries) == 0 || len(queries) > stepSize {
		return nil
	}
	return &backend.Afterwards{Request: backend.Request{Queries: queries}}
}

// releasePlaced wakes those who wait, each with their share of the answer to placesWanted.
func releasePlaced(all []*awaiting, places *backend.Reading) {
	windows := places.Windows
	for _, a := range all {
		own := windows
		a.release(func(sub *submission) {
			sub.ranked, sub.places = true, &backend.Reading{Mark: places.Mark, Windows: own[:len(sub.scores)]}
			own = own[len(sub.scores):]
		})
		for _, j := range a.jobs {
			windows = windows[len(j.submission.scores):]
		}
	}
}

// releaseRanked wakes whoever else has been ranked, to read their own places.
func (l *lane) releaseRanked() {
	l.mu.Lock()
	n := l.countAwaiting(l.state.ranked)
	ranked := l.awaiting[:n]
	if l.awaiting = l.awaiting[n:]; len(l.awaiting) == 0 {
		l.awaiting = nil
	}
	l.mu.Unlock()
	for _, a := range ranked {
		a.release(func(sub *submission) { sub.ranked = true })
	}
}
