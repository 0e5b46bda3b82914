package live

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"ladder/backend"
	"ladder/backend/intake"
)

const (
	// lookupBatch is the most players that one call to the boards asks about.
	lookupBatch = 200
	// lookupsPerGap bounds the players looked up by the whole hub: 4000 a second.
	lookupsPerGap = 800
)

// The queues of players who are to be looked up.
const (
	urgent  = iota // newcomers, and those whose own entry may have changed
	routine        // everyone, since any score may move any rank
	queues
)

// player is someone whose standing is watched.
type player struct {
	backend.Person
	watchers []*watcher
	queued   [queues]bool
}

// standings keeps a group's players told of their own ranks. A player waits in a queue at most once, so
// a large audience makes the rounds longer, and never the work heavier.
type standings struct {
	group    *group
	wake     chan struct{}
	followed *reading // used only by the group's goroutine

	mu      sync.Mutex
	players map[string]*player
	queues  [queues][]*player
	// scored holds those who have submitted since the last change, and in the one before it. The first
	// change after a submission may not be its own, so they are urgent twice.
	scored [2]map[*player]struct{}
}

func newStandings(g *group) *standings {
	return &standings{group: g, wake: make(chan struct{}, 1), players: map[string]*player{}}
}

func (s *standings) add(w *watcher, person backend.Person) *player {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.players[person.UserID]
	if p == nil {
		p = &player{Person: person}
		s.players[person.UserID] = p
	}
	p.watchers = append(p.watchers, w)
	s.enqueue(urgent, p)
	signal(s.wake)
	return p
}

func (s *standings) remove(w *watcher) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := w.player
	if p.watchers = slices.DeleteFunc(p.watchers, func(other *watcher) bool { return other == w }); len(p.watchers) == 0 {
		delete(s.players, p.UserID)
	}
}

func (s *standings) enqueue(queue int, p *player) {
	if !p.queued[queue] {
		p.queued[queue] = true
		s.queues[queue] = append(s.queues[queue], p)
	}
}

// expect notes who has just submitted, and reports whether any of them is watched.
func (s *standings) expect(receipts []intake.Receipt) (watched bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range receipts {
		if p := s.players[receipts[i].UserID]; p != nil {
			if s.scored[0] == nil {
				s.scored[0] = map[*player]struct{}{}
			}
			s.scored[0][p], watched = struct{}{}, true
		}
	}
	return watched
}

// follow queues everyone if the board has moved since the last call.
func (s *standings) follow(r *reading) {
	defer signal(s.wake) // which also takes up what a failure left undone
	last := s.followed
	if last == nil {
		last = &reading{}
	}
	s.followed = r
	if r.stamp == last.stamp && r.period == last.period && slices.Equal(r.fields, last.fields) && slices.Equal(r.rows, last.rows) {
		return
	}
	known := positionsOf(last.rows)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, scored := range s.scored {
		for p := range scored {
			s.enqueue(urgent, p)
		}
	}
	s.scored[0], s.scored[1] = nil, s.scored[0]
	for _, row := range r.rows {
		if _, same := known[row.entry]; !same && s.players[row.entry.Value().userID] != nil {
			s.enqueue(urgent, s.players[row.entry.Value().userID])
		}
	}
	for _, p := range s.players {
		s.enqueue(routine, p)
	}
}

func (s *standings) run() {
	for {
		select {
		case <-s.group.life.Done():
			return
		case <-s.wake:
		}
		for players := s.take(); len(players) > 0; players = s.take() {
			if err := s.serve(players); err != nil {
				s.putBack(players)
				break
			}
		}
	}
}

// take returns the next batch. The urgent come first, but cannot starve the rest.
func (s *standings) take() []*player {
	s.mu.Lock()
	defer s.mu.Unlock()
	players := s.takeFrom(urgent, nil, lookupBatch-min(len(s.queues[routine]), lookupBatch/4))
	return s.takeFrom(routine, players, lookupBatch)
}

func (s *standings) takeFrom(queue int, players []*player, limit int) []*player {
	waiting := s.queues[queue]
	for ; len(waiting) > 0 && len(players) < limit; waiting = waiting[1:] {
		p := waiting[0]
		p.queued[queue], waiting[0] = false, nil
		if len(p.watchers) > 0 && !slices.Contains(players, p) {
			players = append(players, p)
		}
	}
	s.queues[queue] = waiting
	return players
}

func (s *standings) putBack(players []*player) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range players {
		s.enqueue(urgent, p)
	}
}

func (s *standings) serve(players []*player) error {
	if err := s.group.hub.lookups.WaitN(s.group.life, len(players)); err != nil {
		return err
	}
	found, err := s.lookUp(players)
	if err != nil {
		return err
	}
	if _, err := s.group.stamp(); err != nil { // the answer may be from a game that took this one's id
		return err
	}
	for i, p := range players {
		s.mu.Lock()
		watchers := slices.Clone(p.watchers)
		s.mu.Unlock()
		beside := sync.OnceValue(func() *message { return standingBesideTable(found[i]) })
		alone := sync.OnceValue(func() *message { return standingAlone(found[i], p.UserID) })
		for _, w := range watchers {
			if w.feed != nil {
				w.tell(beside())
			} else {
				w.tell(alone())
			}
		}
	}
	return nil
}

// lookUp returns each player's standing in JSON, or nil if they are unranked.
func (s *standings) lookUp(players []*player) ([][]byte, error) {
	g := s.group
	ctx, cancel := context.WithTimeout(g.life, readTimeout)
	defer cancel()
	people := make([]backend.Person, len(players))
	for i, p := range players {
		people[i] = p.Person
	}
	found, err := g.hub.Boards.Standings(ctx, g.view(), people)
	encoded := make([][]byte, len(found))
	for i, standing := range found {
		if standing != nil {
			encoded[i] = encode(g.format.Standing(standing))
		}
	}
	return encoded, err
}

func standingBesideTable(standing []byte) *message {
	if standing == nil {
		standing = []byte("null")
	}
	return newMessage("", fmt.Appendf(nil, `{"type":"standing","standing":%s}`, standing))
}

func standingAlone(standing []byte, userID string) *message {
	if standing == nil {
		return newMessage("", fmt.Appendf(nil, `{"type":"standing","ranked":false,"rank":null,"user_id":%s}`, encode(userID)))
	}
	return newMessage("", fmt.Appendf(nil, `{"type":"standing","ranked":true,%s`, standing[1:]))
}

// Scored tells the hub who has just submitted, so that they hear of their new standing first.
func (h *Hub) Scored(gameID string, receipts []intake.Receipt) {
	h.eachGroup(gameID, func(g *group) {
		if g.standings.expect(receipts) {
			g.noteChange()
		}
	})
}
