//go:build unix

package operator

import (
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/datadir"
	"ladder/stages/e2e/stagetest"
)

// suspendPostgres stops every process of a program's private PostgreSQL.
func suspendPostgres(t *testing.T, p *stagetest.Process) {
	state, err := datadir.ReadState(p.Dir())
	require.NoError(t, err)
	conn := backendtest.Connect(t, state.PrivatePostgres)
	rows, _ := conn.Query(t.Context(), "SELECT pid FROM pg_stat_activity")
	workers, err := pgx.CollectRows(rows, pgx.RowTo[int])
	require.NoError(t, err)
	postmaster, err := strconv.Atoi(strings.Fields(read(t, p.Dir(), "postgres/data/postmaster.pid"))[0])
	require.NoError(t, err)
	require.NoError(t, syscall.Kill(postmaster, syscall.SIGSTOP))
	for _, pid := range workers {
		_ = syscall.Kill(pid, syscall.SIGSTOP) // it may have ended since
	}
}

func TestAStopDoesNotWaitForAPrivateDatabaseThatHangs(t *testing.T) {
	t.Parallel()
	p := stagetest.Launch(t, "v4", private)
	p.Play("before", 80, 30)
	suspendPostgres(t, p)
	p.Play("meanwhile", 90, 30)
	began := time.Now()
	assert.Contains(t, p.Stop().Stderr, "does not answer")
	assert.Less(t, time.Since(began), 25*time.Second)
	p.Restart()
	p.Board().Ranks("1 meanwhile 90", "2 before 80")
	p.Stop()
}
