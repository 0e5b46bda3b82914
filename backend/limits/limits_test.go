package limits

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/ranking"
	"ladder/configs"
)

const crowd = 10_000

var venue = AddressOf("192.0.2.1")

// rig is one round under the default limits, with the smaller of the two defaults for its bytes.
type rig struct {
	*Service
	clock    backendtest.Clock
	head     backend.Head
	played   map[int]bool
	accounts int64
	releases []func()
}

func newRig() *rig {
	config := configs.Default().Limits
	r := &rig{head: backend.Head{Game: ranking.NewQuiz("UTC", backendtest.Epoch)}, played: map[int]bool{}}
	r.Service = New(Options{
		PeoplePerAddress: config.PeoplePerAddress, Accounts: int64(config.Accounts), Counter: r, Clock: r.clock.Now, Meters: new(backend.Meters),
		Round: backend.Charge{Players: int64(config.RoundPlayers), Bytes: int64(config.MegabytesPerRound(true)) * 1_000_000},
	})
	return r
}

func (r *rig) CountSelfMadeAccounts(context.Context) (int64, error)    { return r.accounts, nil }
func (r *rig) CountSelfMadeFriendships(context.Context) (int64, error) { return 0, nil }

func (r *rig) signUp(address Address) error {
	sender, err := r.Admit(address, "")
	if err != nil {
		return err
	}
	return sender.AddAccount(context.Background(), func() error {
		r.accounts++
		return nil
	})
}

func (r *rig) play(address Address, player int, metadata string) error {
	sender, err := r.Admit(address, "")
	if err != nil {
		return err
	}
	score := backend.Record{UserID: "u_0123456789abcdef", Name: "欧阳小明", Groups: backend.Groups{Department: "技术部"}}
	if metadata != "" {
		score.Detail = &backend.Detail{Metadata: metadata}
	}
	charge := ChargeFor(&score, !r.played[player])
	if err := sender.Spend(r.head, charge); err != nil {
		return err
	}
	r.played[player] = true
	r.head.Charged = r.head.Charged.Plus(charge)
	return nil
}

func TestTenThousandPeopleBehindOneAddressJoinAtOnce(t *testing.T) {
	r, metadata := newRig(), strings.Repeat("x", 500)
	for player := range crowd {
		require.NoError(t, r.signUp(venue))
		require.NoError(t, r.play(venue, player, metadata))
		_, err := r.Admit(venue, "") // the score again, which stores nothing
		require.NoError(t, err)
	}
}

func TestAnOrdinaryEventMeetsNoLimit(t *testing.T) {
	for name, event := range map[string]struct {
		turns int
		pause time.Duration
	}{
		"a score each every two minutes for an hour": {30, 2 * time.Minute},
		"three scores each a day for a month":        {3 * 31, 8 * time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig()
			for turn := range event.turns {
				for player := range crowd {
					if err := r.play(venue, player, ""); err != nil {
						t.Fatalf("turn %d: %v", turn, err)
					}
				}
				r.clock.Advance(event.pause)
			}
		})
	}
}

func TestOneAddressNeedsHoursToReachACeiling(t *testing.T) {
	largest := strings.Repeat("x", ranking.MaxMetadata)
	for name, flood := range map[string]struct {
		send  func(r *rig, n int) error
		hours float64
	}{
		"players":  {func(r *rig, n int) error { return r.play(venue, n, "") }, 8},
		"scores":   {func(r *rig, _ int) error { return r.play(venue, 0, largest) }, 1.95},
		"both":     {func(r *rig, n int) error { return r.play(venue, n%(2*crowd), largest) }, 1.8},
		"accounts": {func(r *rig, _ int) error { return r.signUp(venue) }, 48},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig()
			for n := 0; ; n++ {
				err := flood.send(r, n)
				if err == nil {
					continue
				}
				if err.(*backend.Error).Code != errTooFast.Code { //nolint:errorlint // nothing here wraps one
					break
				}
				r.clock.Advance(time.Minute)
			}
			assert.InEpsilon(t, flood.hours, r.clock.Now().Sub(backendtest.Epoch).Hours(), 0.05)
		})
	}
}

func TestTextCountsAsItIsStored(t *testing.T) {
	const metadata = `{"a":"<b>&\n李"}`
	stored, err := json.Marshal(metadata)
	require.NoError(t, err)
	charge := ChargeFor(&backend.Record{Detail: &backend.Detail{Metadata: metadata}}, false)
	assert.EqualValues(t, requestBytes+len(stored)-len(`""`), charge.Bytes)
}

func TestAddressesAreGroupedAsSubscribersHaveThem(t *testing.T) {
	for text, want := range map[string]string{
		"192.0.2.1":            "192.0.2.1/32",
		"::ffff:192.0.2.1":     "192.0.2.1/32",
		"2001:db8:1:2:a:b:c:d": "2001:db8:1:2::/64",
		"fe80::1%eth0":         "fe80::/64",
	} {
		assert.Equal(t, want, AddressOf(text).String())
	}
	assert.Zero(t, AddressOf("@"))
}

func TestTheTablesDoNotGrowWithTheCallers(t *testing.T) {
	r := newRig()
	for n := range maxBuckets + 1000 {
		address := AddressOf(fmt.Sprintf("2001:db8:%x:%x::", n>>16, n&0xffff))
		_, err := r.Admit(address, "")
		require.NoError(t, err)
		if n < 2*maxRefusedGames {
			r.NoteRefusal(fmt.Sprint(n), address, errBusy)
		}
	}
	assert.Equal(t, maxBuckets, r.buckets.table.Len())
	assert.Equal(t, maxRefusedGames, r.refusals.Len())
}

// holdAll has a party take room in pieces of one size until it is refused. It returns how much the party got.
func (r *rig) holdAll(party Party, size int) (bytes int) {
	for {
		release, err := r.Hold(party, size)
		if err != nil {
			return bytes
		}
		r.releases = append(r.releases, release)
		bytes += size
	}
}

func strangersAt(n int) Party { return PartyOf(AddressOf(fmt.Sprintf("2001:db8:%x::", n)), "") }

func TestOneAddressCannotHoldAllTheRoomForLargeRequests(t *testing.T) {
	r := newRig()
	for n, want := range []int{32, 24, 18, 13, 10} {
		assert.Equal(t, want<<20, r.holdAll(strangersAt(n), 1<<20))
	}
	for _, release := range r.releases {
		release()
	}
	assert.Empty(t, r.inFlight.byParty)
	assert.Equal(t, 32<<20, r.holdAll(PartyOf(venue, ""), 1<<20))
}

func TestTwentyAddressesLeaveRoomForAnotherWhateverSizesTheyHold(t *testing.T) {
	for _, size := range []int{5 << 10, 64 << 10, 8 << 20, 31 << 20, maxInFlight} {
		r := newRig()
		for n := range 20 {
			r.holdAll(strangersAt(n), size)
		}
		assert.Positive(t, r.holdAll(PartyOf(venue, ""), 64<<10), "after pieces of %d bytes", size)
	}
}

func TestStrangersCannotTakeTheRoomOfThoseWhoAreVouchedFor(t *testing.T) {
	r := newRig()
	for n := range 1000 {
		r.holdAll(strangersAt(n), 5<<10)
	}
	assert.LessOrEqual(t, r.inFlight.total, int64(128<<20))
	assert.Equal(t, 16<<20, r.holdAll(PartyOf(strangersAt(0).address, "mei"), 1<<20))
	for n := range 1000 {
		r.holdAll(PartyOf(venue, fmt.Sprint(n)), 5<<10)
	}
	assert.LessOrEqual(t, r.inFlight.total, int64(192<<20))
}

func TestOpenGamesShareACeiling(t *testing.T) {
	r := newRig()
	heads := make([]backend.Head, fullRounds)
	for i := range heads {
		heads[i] = backend.Head{Game: ranking.NewQuiz("UTC", backendtest.Epoch), Charged: r.options.Round}
	}
	r.AddUp(heads)
	require.ErrorIs(t, r.play(venue, 1, ""), errServerFull)
	invitee, err := r.Admit(venue, "mei")
	require.NoError(t, err)
	require.NoError(t, invitee.Spend(r.head, backend.Charge{Bytes: requestBytes}))

	heads[0].Game.Closed = true
	r.AddUp(heads)
	require.NoError(t, r.play(venue, 1, ""))
}

func TestAnApprovedWriteGoesThroughThoughItsRoundHasFilledSince(t *testing.T) {
	r := newRig()
	full := backend.Head{Game: r.head.Game, Charged: r.options.Round}
	rename := backend.Charge{Bytes: requestBytes}
	sender, err := r.Admit(venue, "")
	require.NoError(t, err)
	require.ErrorIs(t, sender.Approve([]backend.Head{r.head, full}), errNoMoreScores)
	require.ErrorIs(t, sender.Spend(full, rename), errNoMoreScores)

	require.NoError(t, sender.Approve([]backend.Head{r.head}))
	require.NoError(t, sender.Spend(full, rename))

	next, err := r.Admit(venue, "")
	require.NoError(t, err)
	require.ErrorIs(t, next.Spend(full, rename), errNoMoreScores)
}
