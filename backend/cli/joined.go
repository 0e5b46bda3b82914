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

type joiningListener struct{ *net.TCPListener }

func (l joiningListener) Accept() (net.Conn, error) {
	conn, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	return &joiningConn{TCPConn: conn}, nil
}

// joiningConn holds a full buffer back until the next write, or until the reply has ended.
type joiningConn struct {
	*net.TCPConn

	mu       sync.Mutex
	held     *[httpBufferSize]byte
	hijacked bool
}

func (c *joiningConn) Write(data []byte) (int, error) {
	c.mu.Lock()
	held := c.held
	if c.held = nil; held == nil && len(data) == httpBufferSize && !c.hijacked {
		c.held = heldBuffers.Get().(*[httpBufferSize]byte)
		defer c.mu.Unlock()
		return copy(c.held[:], data), nil
	}
	c.mu.Unlock()
	if held == nil && len(data) == 0 {
		return 0, nil
	} else if held == nil {
		return c.TCPConn.Write(data)
	}
	defer heldBuffers.Put(held)
	n, err := (&net.Buffers{held[:], data}).WriteTo(c.TCPConn)
	return max(0, int(n)-httpBufferSize), err
}

func (c *joiningConn) flush() { _, _ = c.Write(nil) } // a broken connection fails its next read too

// ReadFrom hides the TCPConn's own, which would write past what is held.
func (c *joiningConn) ReadFrom(r io.Reader) (int64, error) {
	c.flush()
	return c.TCPConn.ReadFrom(r)
}

func (c *joiningConn) CloseWrite() error {
	c.flush()
	return c.TCPConn.CloseWrite()
}

func (c *joiningConn) Close() error {
	c.mu.Lock()
	holding := c.held != nil
	c.mu.Unlock()
	if holding {
		_ = c.SetWriteDeadline(time.Now().Add(shutdownGrace))
		c.flush()
	}
	return c.TCPConn.Close()
}

// finishReply is a hook for http.Server.ConnState.
func finishReply(conn net.Conn, state http.ConnState) {
	if c := conn.(*joiningConn); state == http.StateIdle || state == http.StateHijacked {
		c.flush()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.hijacked = state == http.StateHijacked
	}
}
