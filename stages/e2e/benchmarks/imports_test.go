package benchmarks

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"ladder/backend"
	"ladder/backend/cli/client"
	"ladder/stages/e2e/stagetest"
)

var importRows = flag.Int("rows", 1_000_000, "rows in BenchmarkLargeImport")

// BenchmarkLargeImport imports a sheet with a player on each row, while people submit to that game and to another,
// and read its board. It fails if a request does, or if the board shows a part of the import.
func BenchmarkLargeImport(b *testing.B) {
	for _, stage := range stagetest.StagesFrom("v2") {
		b.Run(stage+"/names", func(b *testing.B) { importUnderLoad(launch(b, stage), backend.QuizID, "name") })
	}
	for _, stage := range stagetest.StagesFrom("v4") {
		b.Run(stage+"/ids", func(b *testing.B) {
			r := launch(b, stage)
			r.register("large", client.Object{})
			importUnderLoad(r, "large", "user_id")
		})
	}
}

func importUnderLoad(r rig, gameID, column string) {
	const regulars = 100 // who submit meanwhile
	sheet := bytes.NewBufferString(column + ",score,time_spent\n")
	for row := range *importRows {
		fmt.Fprintf(sheet, "Player %d,%d,%d\n", row, rand.IntN(101), 1+rand.IntN(600))
	}
	submit := func(gameID string) func() error {
		return func() error {
			regular := fmt.Sprint("regular", rand.IntN(regulars))
			score := client.Object{"user_id": regular, "name": regular, "score": rand.IntN(101), "time_spent": 5}
			return r.admin().Call(r.Context(), http.MethodPost, "/api/admin/games/"+gameID+"/scores", score, nil)
		}
	}
	var reads atomic.Int64
	loads := map[string]func() error{"submit": submit(gameID), "read": func() error {
		path, board := "/api/games/"+gameID+"/leaderboard", struct{ Total int }{}
		if gameID == backend.QuizID {
			path = "/api/leaderboard"
		}
		err := r.admin().Call(r.Context(), http.MethodGet, fmt.Sprint(path, "?_=", reads.Add(1)), nil, &board)
		assert.False(r, board.Total > regulars && board.Total < *importRows, "the board shows %d players", board.Total)
		return err
	}}
	if r.server.Stage() >= "v4" {
		r.register("other", client.Object{})
		loads["other-game"] = submit("other")
	}

	importing, done := context.WithCancel(r.Context())
	var people sync.WaitGroup
	for name, do := range loads {
		people.Go(func() {
			_, times := load(importing, r.B, 4, 40, do)
			r.ReportMetric(times.percentile(100), name+"-worst-ms")
		})
	}
	r.once("import", func() { r.call(http.MethodPost, "/api/admin/games/"+gameID+"/import", sheet.Bytes(), nil) })
	done()
	people.Wait()
	r.reportMemory("ladder")
}
