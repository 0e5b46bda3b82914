package backendtest

import (
	"net"
	"testing"

	"github.com/stretchr/testify/require"
)

// DeadPort returns a port of 127.0.0.1 that accepts connections only to close them. The test holds it,
// so that no other program can come to listen there.
func DeadPort(t testing.TB) int {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port
}
