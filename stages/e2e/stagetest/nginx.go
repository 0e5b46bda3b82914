package stagetest

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
)

// StartNginx runs the configuration that Ladder ships in front of two instances, and returns a client of
// it. edits are further pairs of old and new text.
func StartNginx(t testing.TB, a, b *Client, edits ...string) *Client {
	shipped, err := os.ReadFile("../../../configs/nginx.conf")
	require.NoError(t, err)
	spare, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, spare.Close())
	edits = append(edits, "listen 8080", "listen "+spare.Addr().String(),
		"127.0.0.1:8081", strings.TrimPrefix(a.URL(), "http://"), "127.0.0.1:8082", strings.TrimPrefix(b.URL(), "http://"))
	for i := 0; i < len(edits); i += 2 {
		require.Contains(t, string(shipped), edits[i])
	}
	dir := t.TempDir()
	config := filepath.Join(dir, "nginx.conf")
	require.NoError(t, os.WriteFile(config, []byte(strings.NewReplacer(edits...).Replace(string(shipped))), 0o600))
	globals := "daemon off;"
	if os.Geteuid() == 0 {
		globals += "user root root;" // nobody else may enter the test's directory
	}
	program, err := exec.LookPath("nginx")
	if err != nil {
		program = "/usr/sbin/nginx" // not on an ordinary user's PATH in Debian
	}
	nginx := exec.CommandContext(t.Context(), program, "-p", dir, "-c", config, "-g", globals)
	nginx.Stderr = t.Output()
	nginx.Cancel = func() error { return nginx.Process.Signal(syscall.SIGTERM) }
	require.NoError(t, nginx.Start(), "install it with: .ci/install nginx")
	t.Cleanup(func() {
		_ = nginx.Wait() // the end of the test's context has stopped it
		if log, _ := os.ReadFile(filepath.Join(dir, "error.log")); t.Failed() {
			t.Logf("nginx logged:\n%.5000s", log)
		}
	})
	front := ClientOf(t, "http://"+spare.Addr().String(), a.AdminToken())
	backendtest.Until(t, "nginx serves", func() bool {
		reply, err := front.Try(http.MethodGet, "/readyz", nil)
		return err == nil && reply.Status == http.StatusOK
	})
	return front
}
