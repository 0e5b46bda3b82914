package backendtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/store/local"
)

// Primary is a test's own PostgreSQL, which can fail over to an older copy of itself.
type Primary struct {
	*local.Service

	t       testing.TB
	cluster string
}

// NewPrimary starts one, until the test ends.
func NewPrimary(t testing.TB) *Primary {
	t.Helper()
	dir := t.TempDir()
	service, err := local.StartPostgres(t.Context(), dir)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, service.Stop()) })
	return &Primary{service, t, filepath.Join(dir, "postgres", "data")}
}

// Copy takes a base backup, which stands for a replica that gets no further. It returns its directory.
func (p *Primary) Copy() string {
	p.t.Helper()
	dir := filepath.Join(p.t.TempDir(), "copy")
	program := filepath.Join(PostgresPrograms(p.t, p.URL()), "pg_basebackup")
	output, err := exec.CommandContext(p.t.Context(), program, "--dbname", p.URL(), "--pgdata", dir, "--checkpoint=fast", "--no-sync").CombinedOutput()
	require.NoError(p.t, err, "%s", output)
	return dir
}

// FailOverTo kills the server, and starts a copy at the same address.
func (p *Primary) FailOverTo(copyDir string) {
	p.t.Helper()
	require.NoError(p.t, p.Kill())
	require.NoError(p.t, os.RemoveAll(p.cluster))
	require.NoError(p.t, os.Rename(copyDir, p.cluster))
	require.NoError(p.t, p.Restart(p.t.Context()))
}

// PostgresPrograms returns the directory of a server's programs, which may be off the PATH.
func PostgresPrograms(t testing.TB, url string) (dir string) {
	t.Helper()
	conn := Connect(t, url)
	defer conn.Close(t.Context())
	require.NoError(t, conn.QueryRow(t.Context(), "SELECT setting FROM pg_config WHERE name = 'BINDIR'").Scan(&dir))
	return dir
}
