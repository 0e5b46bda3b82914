package platform_test

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
)

func (g game) newRound(rules object) {
	g.Admin().Post(g.adminPath("/reset"), nil).OK()
	g.edit(rules).OK()
}

var cursorKey = regexp.MustCompile(`^leaderboard:\w+:(p\d+:)?cursor$`)

// partitionsHeld lists the partitions of a game that any shard has, such as "p0:", or "" for a whole game.
func (d sharded) partitionsHeld(t *testing.T, g game) []string {
	var held []string
	for _, shard := range d.shards {
		for _, key := range g.keysOn(t, shard) {
			if match := cursorKey.FindStringSubmatch(key); match != nil {
				held = append(held, match[1])
			}
		}
	}
	slices.Sort(held)
	return held
}

func (d sharded) awaitOnly(t *testing.T, g game, want ...string) {
	t.Helper()
	backendtest.Until(t, fmt.Sprintf("the shards hold only %q", want), func() bool { return slices.Equal(want, d.partitionsHeld(t, g)) })
}

func TestANewNumberOfPartitionsLeavesNoOldKeys(t *testing.T) {
	t.Parallel()
	d := newSharded(t, 2)
	s := d.start()
	race := register(s.Client, "race", adding)
	awaitPlacement(t, s)
	race.play("al", 1)
	for _, want := range [][]string{{"p0:", "p1:", "p2:"}, {"p0:", "p1:"}, {""}} {
		race.newRound(object{"partitions": len(want)})
		race.play("al", 2)
		race.play("bo", 3)
		d.awaitOnly(t, race, want...)
		race.awaitRanks(t, "", "1 bo 3", "2 al 2")
	}
}

func TestAShardThatMissedANewNumberOfPartitionsIsTidied(t *testing.T) {
	t.Parallel()
	d := newSharded(t, 2)
	s := d.start()
	race := register(s.Client, "race", adding)
	race.moveTo(t, "s2")
	race.play("al", 1)
	require.NoError(t, backendtest.DialRedis(t, d.shards["s2"]).Save(t.Context()).Err())
	race.newRound(object{"partitions": 2})
	d.awaitOnly(t, race, "p0:", "p1:")
	crash(t, d.shards["s2"])
	race.awaitRanks(t, "")
	require.Contains(t, race.keysOn(t, d.shards["s2"]), "leaderboard:race:players")

	rearrange(t, s.Client, object{"operation": "rebalance"})
	assert.Equal(t, []string{"p0:", "p1:"}, d.partitionsHeld(t, race))
	assert.NotContains(t, race.keysOn(t, d.shards["s2"]), "leaderboard:race:players")
}

func TestACachedFriendsBoardFollowsTheRulesOfANewRound(t *testing.T) {
	t.Parallel()
	s := newSharded(t, 1).start()
	enrolAll(s.Client, "al", "bo")
	befriend(s.Client, "al", "bo")
	race := register(s.Client, "race", unscreened)
	race.play("al", 1)
	race.play("bo", 2)
	race.amongFriends("al", "").Ranks("1 BO 2", "2 AL 1")
	race.newRound(object{"decimals": 2, "order": "asc"})
	race.amongFriends("al", "").Ranks()
	race.play("al", 1.25)
	race.play("bo", 2.5)
	race.amongFriends("al", "").Ranks("1 AL 1.25", "2 BO 2.5")
}
