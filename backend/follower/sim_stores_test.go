package follower_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"ladder/backend"
	"ladder/backend/follower"
	"ladder/backend/store/memory"
)

// The simulation's stores are in memory, behind a network that holds every request and every reply until
// the simulation decides its fate.

type fate string

const (
	delivered fate = "delivered"
	lost      fate = "lost"
	// A request that is repeated is carried out, its reply is lost, and the client library sends it again.
	repeated fate = "repeated"
)

var (
	errLost    = backend.ErrStorage.Because(errors.New("the connection broke"))
	errRefused = backend.ErrCatchingUp.Because(errors.New("the store takes no writes"))
)

// packet is a request or a reply on its way.
type packet struct {
	label string
	link  *link
	fate  chan fate
}

type network struct {
	mu      sync.Mutex // guards the whole simulation: the packets, the stores, and what clients note
	packets []packet
}

func (n *network) locked(do func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	do()
}

// take removes the packet that pick chooses from those that can move. They are sorted first, so that a seed
// makes the same choice whichever goroutine came first. The lock must be held.
func (n *network) take(pick func(count int) int) (packet, bool) {
	slices.SortStableFunc(n.packets, func(a, b packet) int { return cmp.Compare(a.label, b.label) })
	var movable []int
	for i, p := range n.packets {
		if !p.link.hung {
			movable = append(movable, i)
		}
	}
	if len(movable) == 0 {
		return packet{}, false
	}
	i := movable[pick(len(movable))]
	taken := n.packets[i]
	n.packets = slices.Delete(n.packets, i, i+1)
	return taken, true
}

// link is one instance's connection to one store.
type link struct {
	network *network
	name    string
	cut     bool // loses everything
	hung    bool // holds everything back
}

func (l *link) carry(label string) fate {
	p := packet{l.name + " " + label, l, make(chan fate)}
	l.network.locked(func() { l.network.packets = append(l.network.packets, p) })
	return <-p.fate
}

// roundTrip runs do at the store, unless the request is lost. do must be safe to repeat.
func (l *link) roundTrip(label string, do func() error) error {
	outcome := l.carry(label + " request")
	if outcome == lost {
		return errLost
	}
	var err error
	l.network.locked(func() { err = do() })
	if outcome == repeated {
		return l.roundTrip(label, do)
	}
	if l.carry(label+" reply") == lost {
		return errLost
	}
	return err
}

// timeline is the log from one restart or rollback to the next. Its number is its epoch.
type timeline struct {
	records   []backend.Record
	inherited int   // how many of them it kept from the timeline before
	commits   []int // the log's length after each append
	locker    *int  // the append that holds the game's lock
	scrubs    []scrub
}

// scrub blanks a player's records for whoever reads them. The model goes on seeing them.
type scrub struct {
	userID string
	upTo   int64
}

// readable returns the records as the scrubs have left them.
func (t *timeline) readable() []backend.Record {
	records := slices.Clone(t.records)
	for _, s := range t.scrubs {
		for i, r := range records[:s.upTo] {
			if r.UserID != s.userID {
				continue
			}
			records[i] = backend.Record{Game: r.Game, Seq: r.Seq, ID: r.ID, Kind: backend.KindErased, At: r.At}
			if r.Kind == backend.KindErase && r.Seq == s.upTo {
				records[i].Kind = r.Kind
			}
		}
	}
	return records
}

// database holds one game's log, and every version of it that there has been.
type database struct {
	timelines []*timeline
	// These outlast a rollback, which is harder on the followers than a real database is.
	checkpoint, draft *storedCheckpoint
}

func (d *database) current() *timeline { return d.timelines[len(d.timelines)-1] }

// restore starts a timeline that has only the first few appends of the current one.
func (d *database) restore(appends int) {
	old := d.current()
	length := old.commits[appends-1]
	scrubs := slices.DeleteFunc(slices.Clone(old.scrubs), func(s scrub) bool { return length < len(old.records) && s.upTo+1 >= int64(length) })
	if len(scrubs) < len(old.scrubs) {
		d.checkpoint, d.draft = nil, nil // a scrub and what it does to them are one transaction
	}
	d.timelines = append(d.timelines, &timeline{
		records: slices.Clone(old.records[:length]), inherited: length, commits: slices.Clone(old.commits[:appends]), scrubs: scrubs,
	})
}

func (d *database) head() backend.Head {
	head := backend.Head{Epoch: strconv.Itoa(len(d.timelines))}
	records := d.current().records
	for i := range records {
		head.Advance(&records[i])
	}
	return head
}

// remoteLog is the database as one instance reaches it.
type remoteLog struct {
	backend.Log // for Create, which is never called
	db          *database
	link        *link
}

func (l remoteLog) Head(context.Context, string) (head backend.Head, err error) {
	err = l.link.roundTrip("head", func() error {
		head = l.db.head()
		return nil
	})
	return head, err
}

func (l remoteLog) Heads(ctx context.Context) ([]backend.Head, error) {
	head, err := l.Head(ctx, "")
	return []backend.Head{head}, err
}

func (l remoteLog) Append(_ context.Context, _ backend.GameKey, decide backend.Decide) error {
	var locked *timeline
	var head backend.Head
	me := new(int)
	defer l.link.network.locked(func() {
		if locked != nil && locked.locker == me {
			locked.locker = nil
		}
	})
	for locked == nil {
		err := l.link.roundTrip("lock", func() error {
			if t := l.db.current(); t.locker == nil {
				t.locker, locked, head = me, t, l.db.head()
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	records, err := decide(head)
	if err != nil || len(records) == 0 {
		return err
	}
	return l.link.roundTrip("commit", func() error {
		if locked != l.db.current() || locked.locker != me {
			return errLost // the transaction ended with its server, or with its first commit
		}
		locked.records, locked.locker = append(locked.records, records...), nil
		locked.commits = append(locked.commits, len(locked.records))
		return nil
	})
}

func (l remoteLog) Read(_ context.Context, s backend.Selection) (found []backend.Record, err error) {
	err = l.link.roundTrip(fmt.Sprint("read ", s.After, s.UpTo, s.Only), func() error {
		found = slices.DeleteFunc(l.db.current().readable(), func(r backend.Record) bool { return !selects(s, r) })
		if s.NewestFirst {
			slices.Reverse(found)
		}
		found = found[:min(len(found), cmp.Or(s.Limit, len(found)))]
		return nil
	})
	if err != nil {
		return nil, err
	}
	return found, nil
}

func selects(s backend.Selection, r backend.Record) bool {
	inRange := r.Seq > s.After && (s.UpTo == 0 || r.Seq <= s.UpTo)
	ofClass := s.Only == 0 || r.Kind.Class() == s.Only
	byID := len(s.IDs) == 0 || slices.Contains(s.IDs, r.ID)
	byUser := len(s.Users) == 0 || slices.Contains(s.Users, r.UserID)
	return inRange && ofClass && byID && byUser
}

// redis keeps ranks, and every update that led to them, so that it can go back.
type redis struct {
	store    *memory.Store
	updates  []appliedUpdate
	epoch    uint64
	readOnly bool
	checked  int // how many updates it had when its ranks were last compared with the log
}

type appliedUpdate struct {
	game   *backend.Game
	update backend.Update
}

// restore keeps only the first few updates.
func (r *redis) restore(updates int) {
	r.store, r.updates = memory.New(), r.updates[:updates]
	for _, applied := range r.updates {
		_ = r.store.Apply(context.Background(), applied.game, applied.update) // each did apply, in this order
	}
}

// remoteRanks is a Redis as one instance reaches it.
type remoteRanks struct {
	backend.Ranks // for Scan, which is never called
	redis         *redis
	link          *link
}

func (r remoteRanks) Load(ctx context.Context, game *backend.Game, userIDs []string) (mark backend.Mark, players []*backend.Player, err error) {
	err = r.link.roundTrip(fmt.Sprint("load ", len(userIDs)), func() (err error) {
		mark, players, err = r.redis.store.Load(ctx, game, userIDs)
		mark.Epoch = r.redis.epoch
		return err
	})
	return mark, players, err
}

func (r remoteRanks) Lookup(ctx context.Context, game *backend.Game, parts []backend.PartID, tallyIDs []string) (found backend.Found, err error) {
	err = r.link.roundTrip("look up", func() (err error) {
		found, err = r.redis.store.Lookup(ctx, game, parts, tallyIDs)
		found.Epoch = r.redis.epoch
		return err
	})
	return found, err
}

func (r remoteRanks) Apply(ctx context.Context, game *backend.Game, update backend.Update) error {
	return r.link.roundTrip(fmt.Sprint("apply ", update.To.Seq), func() error {
		if r.redis.readOnly {
			return errRefused
		}
		if err := r.redis.store.Apply(ctx, game, update); err != nil {
			return err
		}
		kept := update
		kept.Then = nil
		r.redis.updates = append(r.redis.updates, appliedUpdate{game, kept})
		return nil
	})
}

func (r remoteRanks) Read(ctx context.Context, game *backend.Game, request backend.Request) (reading backend.Reading, err error) {
	err = r.link.roundTrip(fmt.Sprint("query ", len(request.Queries)), func() (err error) {
		reading, err = r.redis.store.Read(ctx, game, request)
		reading.Epoch = r.redis.epoch
		return err
	})
	return reading, err
}

// router has one instance's way to each shard.
type router map[string]remoteRanks

func (r router) Homes(game *backend.Game) []follower.Home {
	return []follower.Home{{Shard: game.Shards[0], Of: 1}}
}

func (r router) Ranks(home follower.Home) backend.Ranks { return r[home.Shard] }
