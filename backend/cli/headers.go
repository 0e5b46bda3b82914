package cli

import (
	"io"
	"net/http"
	"sync"

	"golang.org/x/sync/semaphore"
)

// A request's line and headers may take a megabyte, since a query may name a thousand players. They are read
// before anyone knows who is asking, so thousands of connections must not each hold that much.
const (
	// smallHeader is what any request may take.
	smallHeader = 16 << 10
	// maxLargeHeaders is what all requests together may take beyond that.
	maxLargeHeaders = 32 << 20
)

const noRoomForHeader = "HTTP/1.1 429 Too Many Requests\r\nRetry-After: 2\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"

var largeHeaders = semaphore.NewWeighted(maxLargeHeaders)

// headerMeter counts the header of a connection's current request.
type headerMeter struct {
	mu      sync.Mutex
	isWhole bool // what is read now is a body, or a stream's
	read    int64
	held    int64 // of largeHeaders
}

// add reports whether there is room for bytes that have been read.
func (m *headerMeter) add(bytes int) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.isWhole {
		return true
	}
	m.read += int64(bytes)
	needed := m.read - smallHeader - m.held
	if needed <= 0 {
		return true
	}
	if !largeHeaders.TryAcquire(needed) {
		return false
	}
	m.held += needed
	return true
}

// follow takes in the connection's new state.
func (m *headerMeter) follow(state http.ConnState) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.isWhole = state != http.StateNew && state != http.StateIdle
	hasEnded := state == http.StateIdle || state == http.StateClosed
	if hasEnded && m.held > 0 {
		largeHeaders.Release(m.held)
	}
	if hasEnded {
		m.read, m.held = 0, 0
	}
}

func (c *joiningConn) Read(data []byte) (int, error) {
	n, err := c.TCPConn.Read(data)
	if !c.header.add(n) {
		_, _ = io.WriteString(c, noRoomForHeader) // the connection ends either way
		return 0, io.EOF
	}
	return n, err
}
