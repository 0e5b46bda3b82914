package intake

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"ladder/backend"
	"ladder/backend/ranking"
)

func TestOnlyQuickAdmissionsMayShareACommit(t *testing.T) {
	head := backend.Head{Game: ranking.NewGame("arcade", "UTC", time.Time{})}
	one := []*backend.Record{{Kind: backend.KindScore, UserID: "ann", Score: 1}}
	assert.True(t, admitsQuickly(head, slices.Repeat(one, fewScores)))
	assert.False(t, admitsQuickly(head, slices.Repeat(one, fewScores+1)))
	head.Game.MaxAttempts = 3
	assert.False(t, admitsQuickly(head, one), "a cap reads the player's history")
}
