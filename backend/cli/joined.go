package cli

import (
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// net/http sends a reply that is larger than its buffer, as most boards are, in two writes: a full
// buffer, then the rest. The system call is most of what a cached board costs, so these join the two.

const httpBufferSize = 4096

var heldBuffers = sync.Pool{New: func() any { return new([httpBufferSize]byte) }}

type joiningListener struct {
	*net.TCPListener
	patience time.Duration // with a client that does not read
}

func (l joiningListener) Accept() (net.Conn, error) {
	conn, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	return &joiningConn{TCPConn: conn, patience: l.patience}, nil
}

// joiningConn holds a full buffer back until the next write, or until the reply has ended.
type joiningConn struct {
	*net.TCPConn
	patience time.Duration
	header   headerMeter

	mu       sync.Mutex
	held     *[httpBufferSize]byte
	hijacked bool
}

func (c *joiningConn) Write(data []byte) (int, error) {
	c.mu.Lock()
	held, hijacked := c.held, c.hijacked
	c.held = nil
	if held == nil && len(data) == httpBufferSize && !hijacked {
		c.held = heldBuffers.Get().(*[httpBufferSize]byte)
		defer c.mu.Unlock()
		return copy(c.held[:], data), nil
	}
	c.mu.Unlock()
	switch {
	case held != nil:
		defer heldBuffers.Put(held)
		n, err := c.send(held[:], data)
		return max(0, n-httpBufferSize), err
	case len(data) == 0:
		return 0, nil
	case hijacked: // a stream sets its own deadlines
		return c.TCPConn.Write(data)
	default:
		return c.send(data)
	}
}

func (c *joiningConn) send(data ...[]byte) (int, error) {
	n, err := writeWhileMoving(c.TCPConn, data, c.patience)
	if err != nil {
		_ = c.SetLinger(0) // or the system would keep the unsent megabytes after the connection is closed
	}
	return n, err
}

func (c *joiningConn) flush() { _, _ = c.Write(nil) } // a broken connection fails its next read too

// ReadFrom hides the TCPConn's own, which would not go through Write.
func (c *joiningConn) ReadFrom(r io.Reader) (int64, error) {
	return io.Copy(struct{ io.Writer }{c}, r)
}

func (c *joiningConn) CloseWrite() error {
	c.flush()
	return c.TCPConn.CloseWrite()
}

func (c *joiningConn) Close() error {
	c.header.follow(http.StateClosed) // the server does not say so of a stream
	c.flush()
	return c.TCPConn.Close()
}

// finishReply is a hook for http.Server.ConnState.
func finishReply(conn net.Conn, state http.ConnState) {
	c := conn.(*joiningConn)
	c.header.follow(state)
	switch state {
	case http.StateIdle:
		c.flush()
	case http.StateHijacked:
		c.flush()
		_ = c.SetWriteDeadline(time.Time{}) // the flush may have set one
		c.mu.Lock()
		defer c.mu.Unlock()
		c.hijacked = true
	}
}
