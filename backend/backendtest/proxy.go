package backendtest

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// Proxy stands on a loopback port in front of a test's Redis or PostgreSQL, and fails on request.
type Proxy struct {
	// URL is the service's, through the proxy.
	URL url.URL

	socket string
	secure func(net.Conn) net.Conn
	marker atomic.Pointer[string]

	mu   sync.Mutex
	line context.Context // ends when the line is cut
	cut  context.CancelFunc
}

// NewProxy fronts the service at a URL from NewRedis, NewPostgres or NewDatabase until the test ends.
// secure, if it is not nil, wraps each client's connection.
func NewProxy(t testing.TB, serviceURL string, secure func(net.Conn) net.Conn) *Proxy {
	t.Helper()
	service, err := url.Parse(serviceURL)
	require.NoError(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	p := &Proxy{URL: url.URL{Scheme: "redis", Host: listener.Addr().String()}, socket: service.Path, secure: secure}
	if strings.HasPrefix(service.Scheme, "postgres") {
		p.socket = filepath.Join(service.Query().Get("host"), ".s.PGSQL."+service.Query().Get("port"))
		p.URL.Scheme, p.URL.User, p.URL.Path, p.URL.RawQuery = service.Scheme, service.User, service.Path, "sslmode=disable"
	}
	p.Mend()
	var relays sync.WaitGroup
	relays.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			relays.Go(func() { p.relay(client) })
		}
	})
	t.Cleanup(func() {
		listener.Close()
		p.Cut()
		relays.Wait()
	})
	return p
}

// Cut drops every connection, and each new one until Mend.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut()
}

// Mend lets connections through again after Cut.
func (p *Proxy) Mend() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.line, p.cut = context.WithCancel(context.Background())
}

// DropReply lets the next request that holds marker through, and cuts its connection in place of the reply.
func (p *Proxy) DropReply(marker string) { p.marker.Store(&marker) }

// Dropped reports whether the request that DropReply waits for has come.
func (p *Proxy) Dropped() bool { return p.marker.Load() == nil }

func (p *Proxy) relay(client net.Conn) {
	defer client.Close()
	p.mu.Lock()
	line := p.line
	p.mu.Unlock()
	server, err := new(net.Dialer).DialContext(line, "unix", p.socket)
	if err != nil {
		return
	}
	hangUp := func() {
		client.Close()
		server.Close()
	}
	defer context.AfterFunc(line, hangUp)()
	front := client
	if p.secure != nil {
		front = p.secure(client)
	}
	var dropsReply atomic.Bool
	var requests sync.WaitGroup
	requests.Go(func() {
		defer hangUp()
		pump(server, front, func(request []byte) bool {
			marker := p.marker.Load()
			isMarked := marker != nil && bytes.Contains(request, []byte(*marker))
			if isMarked && p.marker.CompareAndSwap(marker, nil) {
				dropsReply.Store(true)
			}
			return true
		})
	})
	pump(front, server, func([]byte) bool { return !dropsReply.Load() })
	hangUp()
	requests.Wait()
}

// pump copies until either side fails or pass refuses a chunk.
func pump(to io.Writer, from io.Reader, pass func([]byte) bool) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil || !pass(buffer[:n]) {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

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
