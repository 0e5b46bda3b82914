package live

import (
	"context"
	"slices"
	"sync"

	"ladder/backend/intake"
)

const (
	// lookupBatch is the most players that one call to the boards asks about.
	lookupBatch = 200
	// lookupsPerPush bounds the players that the whole hub looks up in a push interval: 4000 a second.
	lookupsPerPush = 800
)

// The queues of players who are to be looked up.
const (
	urgent  = iota // new subscribers, and those whose own entry may have changed
	routine        // everyone, since any score may move any rank
	queueCount
)

// player is someone whose standing is watched.
type player struct {
	userID      string
	subscribers []*subscriber
	queued      [queueCount]bool
}

// standings sends a topic's players their own ranks. A player waits in a queue at most once, so with a
// large audience each of them waits longer, and the load on the store stays the same.
type standings struct {
	topic    *topic
	wake     chan struct{}
	lastRead *boardRead // used only by the topic's goroutine

	mu      sync.Mutex
	players map[string]*player
	queues  [queueCount][]*player
	// scorers holds those who have just submitted, and for how many more changes each is urgent.
	scorers map[*player]int
}

func newStandings(t *topic) *standings {
	return &standings{
		topic: t, wake: make(chan struct{}, 1), lastRead: &boardRead{},
		players: map[string]*player{}, scorers: map[*player]int{},
	}
}

func (s *standings) add(sub *subscriber, userID string) *player {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.players[userID]
	if p == nil {
		p = &player{userID: userID}
		s.players[userID] = p
	}
	p.subscribers = append(p.subscribers, sub)
	s.enqueue(urgent, p)
	signal(s.wake)
	return p
}

func (s *standings) remove(sub *subscriber) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := sub.player
	p.subscribers = slices.DeleteFunc(p.subscribers, func(other *subscriber) bool { return other == sub })
	if len(p.subscribers) == 0 {
		delete(s.players, p.userID)
	}
}

// enqueue needs the lock.
func (s *standings) enqueue(queue int, p *player) {
	if !p.queued[queue] {
		p.queued[queue] = true
		s.queues[queue] = append(s.queues[queue], p)
	}
}

// noteScorers takes in who has just submitted, and reports whether any of them is watched.
func (s *standings) noteScorers(receipts []intake.Receipt) (watched bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range receipts {
		if p := s.players[receipts[i].UserID]; p != nil {
			s.scorers[p] = 2 // the first change after a submission may be someone else's
			watched = true
		}
	}
	return watched
}

// noteRead queues everyone if the board has changed since the last call.
func (s *standings) noteRead(board *boardRead) {
	defer signal(s.wake) // which also retries a look-up that failed
	last := s.lastRead
	s.lastRead = board
	if board.version == last.version && board.looksLike(last) {
		return
	}
	known := positionsOf(last.rows)
	s.mu.Lock()
	defer s.mu.Unlock()
	for p := range s.scorers {
		s.enqueue(urgent, p)
		s.scorers[p]--
		if s.scorers[p] == 0 {
			delete(s.scorers, p)
		}
	}
	for _, row := range board.rows {
		_, unchanged := known[row.entry]
		if p := s.players[row.entry.Value().userID]; p != nil && !unchanged {
			s.enqueue(urgent, p)
		}
	}
	for _, p := range s.players {
		s.enqueue(routine, p)
	}
}

func (s *standings) run() {
	for {
		select {
		case <-s.topic.life.Done():
			return
		case <-s.wake:
		}
		for players := s.nextBatch(); len(players) > 0; players = s.nextBatch() {
			if err := s.lookUpAndSend(players); err != nil {
				s.putBack(players)
				break
			}
		}
	}
}

// nextBatch takes the urgent players first, but keeps a quarter of the batch for the rest.
func (s *standings) nextBatch() []*player {
	s.mu.Lock()
	defer s.mu.Unlock()
	reserved := min(len(s.queues[routine]), lookupBatch/4)
	players := s.fillFrom(urgent, nil, lookupBatch-reserved)
	return s.fillFrom(routine, players, lookupBatch)
}

// fillFrom moves players from a queue to a batch, until that has limit of them.
func (s *standings) fillFrom(queue int, batch []*player, limit int) []*player {
	for len(s.queues[queue]) > 0 && len(batch) < limit {
		p := pop(&s.queues[queue])
		p.queued[queue] = false
		if len(p.subscribers) > 0 && !slices.Contains(batch, p) {
			batch = append(batch, p)
		}
	}
	return batch
}

func (s *standings) putBack(players []*player) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range players {
		s.enqueue(urgent, p)
	}
}

func (s *standings) lookUpAndSend(players []*player) error {
	t := s.topic
	if err := t.hub.lookups.WaitN(t.life, len(players)); err != nil {
		return err
	}
	userIDs := make([]string, len(players))
	for i, p := range players {
		userIDs[i] = p.userID
	}
	ctx, cancel := context.WithTimeout(t.life, readTimeout)
	defer cancel()
	found, err := t.hub.options.Boards.Standings(ctx, t.key.view(), userIDs)
	if err != nil {
		return err
	}
	if _, err := t.reader.version(); err != nil { // the answer may be from a game that took this one's id
		return err
	}
	for i, p := range players {
		var standing []byte
		if found[i] != nil {
			standing = encode(t.key.format.Standing(found[i]))
		}
		s.mu.Lock()
		subscribers := slices.Clone(p.subscribers)
		s.mu.Unlock()
		for _, sub := range subscribers {
			sub.sendStanding(standing, p.userID)
		}
	}
	return nil
}
