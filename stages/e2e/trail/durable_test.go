package trail_test

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/backend/store/files"
	"ladder/stages/e2e/stagetest"
)

func TestTheTrailMovesWithTheStage(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	for round, stage := range []string{"v2", "v3", "v2", "v5", "v4", "v2", "v4"} {
		s.Clock.Advance(time.Minute)
		s.Admin().Post(quiz+"/reset", nil).OK()
		s.Admin().Put(quiz+"/state", "{").Is(http.StatusBadRequest)
		before := read(s.Client, "")
		require.Len(t, before.List("entries"), round+1)
		s.Flip(stage)
		require.JSONEq(t, string(before.Body), string(read(s.Client, "").Body), "at %s", stage)
	}
}

// behindLine returns a deployment whose database can be cut off.
func behindLine(t *testing.T, stage string) (*stagetest.Deployment, *backendtest.Proxy) {
	line := backendtest.NewProxy(t, backendtest.NewDatabase(t), nil)
	return stagetest.NewDeployment(t, stage, stagetest.Settings{"postgres.url": line.URL.String()}), line
}

func TestActsOutlastAnOutageAndAKill(t *testing.T) {
	t.Parallel()
	deployment, line := behindLine(t, "v4")
	p := deployment.Launch()
	line.Cut()
	p.SetState("frozen", true)
	p.Admin().Get(audit).Fails(503, "unavailable")
	p.Admin().Put("/api/users/ann", object{"name": "Ann"}).Fails(503, "unavailable")
	p.Kill()
	line.Mend()
	p.Settings["stage"] = "v5" // which must look for the file too
	p.Restart()
	assert.Equal(t, []string{"user.edit unknown", "game.set_state done"}, acts(p.Client))
}

func TestAnActThatIsKilledHalfWayHasAnEntry(t *testing.T) {
	t.Parallel()
	p := stagetest.Launch(t, "v2")
	upload, err := net.Dial("tcp", strings.TrimPrefix(p.URL(), "http://"))
	require.NoError(t, err)
	defer upload.Close()
	fmt.Fprintf(upload, "POST %s/import HTTP/1.1\r\nHost: ladder\r\nAuthorization: Bearer %s\r\nContent-Length: 99\r\n\r\nname,", quiz, p.AdminToken())
	backendtest.Until(t, "the import has begun", func() bool { return len(acts(p.Client)) == 1 })
	p.SetState("closed", true)
	p.Restart()
	assert.Equal(t, []string{"game.set_state done", "import.apply unknown"}, acts(p.Client))
}

func TestAnActThatCannotBeRecordedIsNotDone(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	s.SetState("frozen", true)
	path := filepath.Join(s.Dir(), files.TrailName)
	require.NoError(t, os.Remove(path))
	require.NoError(t, os.Mkdir(path, 0o700))
	s.Admin().Post(quiz+"/reset", nil).Fails(503, "unavailable")
	s.Get("/api/games/quiz").Has(`{"round": 1}`)

	require.NoError(t, os.Remove(path))
	s.Admin().Post(quiz+"/reset", nil).OK()
	s.Restart()
	assert.Equal(t, []string{"game.reset done", "game.set_state done"}, acts(s.Client))
}

func TestInstancesShareOneTrail(t *testing.T) {
	t.Parallel()
	a := stagetest.Start(t, "v5")
	b := a.Sibling()
	var want []string
	var acting sync.WaitGroup
	for i := range 40 {
		userID := fmt.Sprintf("u%02d", i)
		want = append(want, userID+" done")
		instance := []*stagetest.Server{a, b}[i%2]
		acting.Go(func() {
			_, err := instance.Admin().Try(http.MethodPut, "/api/users/"+userID, object{"name": "Someone"})
			assert.NoError(t, err)
		})
	}
	acting.Wait()
	a.Stop()
	require.NoError(t, os.RemoveAll(a.Dir()))

	var got []string
	for cursor := ""; cursor != "-"; {
		page := read(b.Client, "?limit=7&cursor="+cursor)
		got = append(got, page.List("entries", "user_id", "outcome")...)
		cursor = page.Text("next")
	}
	slices.Sort(got)
	assert.Equal(t, want, got)
}
