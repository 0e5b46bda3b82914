package live

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"time"
)

// sendBuffer bounds what the kernel holds for a peer that is behind. Left to itself, it grows to megabytes
// of old tables.
const sendBuffer = 64 << 10

// ServeEvents implements backend.Live.
func (h *Hub) ServeEvents(w http.ResponseWriter, r *http.Request, watch Watch) error {
	var p *eventPeer
	s, err := h.open(r.Context(), watch, languageOf(r), func() (peer, error) {
		head := eventHead(w.Header())
		conn, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return nil, err
		}
		limitSendBuffer(conn)
		p = &eventPeer{conn: conn, socket: socketOf(conn), head: head}
		return p, nil
	})
	if err == nil && p.socket == nil {
		go func() {
			_, _ = io.Copy(io.Discard, p.conn) // returns when the peer leaves
			s.close()
		}()
	}
	return err
}

func languageOf(r *http.Request) string { return r.Header.Get("Accept-Language") }

// limitSendBuffer asks for the method and not the type, as a listener may wrap its connections.
func limitSendBuffer(conn net.Conn) {
	if tcp, ok := beneathTLS(conn).(interface{ SetWriteBuffer(bytes int) error }); ok {
		_ = tcp.SetWriteBuffer(sendBuffer) // the stream works without
	}
}

func beneathTLS(conn net.Conn) net.Conn {
	if secure, ok := conn.(*tls.Conn); ok {
		return secure.NetConn()
	}
	return conn
}

// eventHead starts a reply whose body ends with the connection, so that events need no chunk framing.
func eventHead(preset http.Header) *message {
	header := preset.Clone()
	header.Set("Content-Type", "text/event-stream; charset=utf-8")
	header.Set("Cache-Control", "no-store, no-transform")
	header.Set("Connection", "close")
	header.Set("X-Accel-Buffering", "no")
	header.Set("Date", time.Now().UTC().Format(http.TimeFormat))
	head := bytes.NewBufferString("HTTP/1.1 200 OK\r\n")
	_ = header.Write(head) // a buffer cannot fail
	// Each browser waits a different 1 to 5 s, so that those cut off together do not return together.
	fmt.Fprintf(head, "\r\nretry: %d\n\n", 1000+rand.IntN(4001))
	return &message{event: head.Bytes(), filler: true}
}

// eventPeer is a connection that was taken from the HTTP server, and so from its goroutine and buffers.
type eventPeer struct {
	conn   net.Conn
	socket *socket // nil where the connection can only be used by waiting on it
	head   *message
}

func (p *eventPeer) greeting() *message {
	head := p.head
	p.head = nil
	return head
}

func (p *eventPeer) bytesOf(m *message) []byte { return m.event }

func (p *eventPeer) tryWrite(data []byte) int {
	if p.socket == nil {
		return 0
	}
	return p.socket.tryWrite(data)
}

func (p *eventPeer) write(data []byte, patience time.Duration) error {
	for {
		if err := p.conn.SetWriteDeadline(time.Now().Add(patience)); err != nil {
			return err
		}
		n, err := p.conn.Write(data)
		if n == 0 || !errors.Is(err, os.ErrDeadlineExceeded) {
			return err
		}
		data = data[n:]
	}
}

func (p *eventPeer) hasLeft() bool { return p.socket != nil && p.socket.hasLeft() }

// close goes beneath TLS, which would wait to say goodbye to a peer that is not reading.
func (p *eventPeer) close() { _ = beneathTLS(p.conn).Close() }
