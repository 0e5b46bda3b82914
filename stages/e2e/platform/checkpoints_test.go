package platform_test

import (
	"encoding/hex"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func TestALongLogIsRebuiltFromItsCheckpoint(t *testing.T) {
	t.Parallel()
	for stage, partitions := range map[string]int{"v4": 1, "v6": 2} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			const mark, id = "zeph-", "zeph-id"
			s := stagetest.Start(t, stage)
			g := register(s.Client, "race", object{"score_type": "cumulative", "partitions": partitions})
			database := databaseOf(t, s)
			g.play(id, 7, object{"name": mark + "name"})
			sheet := make([]object, 10_000) // so large an import also builds a new edition
			for i := range sheet {
				sheet[i] = object{"user_id": fmt.Sprint("p", i%40), "team": fmt.Sprint("t", i%4), "score": i}
			}
			g.Admin().Post(g.adminPath("/import"), sheet).OK()
			backendtest.Until(t, "there is a checkpoint", func() bool {
				return len(column(t, database, "SELECT id FROM checkpoints WHERE seq > 0")) == 1
			})
			require.Contains(t, tracesOf(t, s, hex.EncodeToString([]byte(mark+"name"))), "checkpoint_chunks")

			g.play("p3", 1_000_000)
			s.Admin().Delete(userPath(id)).OK()
			assert.Empty(t, tracesOf(t, s, mark))
			assert.Empty(t, tracesOf(t, s, hex.EncodeToString([]byte(mark))))
			want := g.read("").OK().List("entries", "rank", "name", "score")

			s.Stop()
			// Only a rebuild that read the whole log would see this.
			_, err := database.Exec(t.Context(), "UPDATE records SET score = score + 1 WHERE class = 1 AND seq < 1000")
			require.NoError(t, err)
			rebuild(t, s)
			g.awaitRanks(t, "", want...)

			// The audit finds that the two differ, and must not mend the ranks from the checkpoint.
			s.Pace = 200
			s.Restart()
			backendtest.Until(t, "the table is that of the log", func() bool {
				s.Clock.Advance(time.Second) // past the life of a shared reply
				reply := g.read("")
				return reply.Status == http.StatusOK && !slices.Equal(want, reply.List("entries", "rank", "name", "score"))
			})
		})
	}
}
