package live

import (
	"bufio"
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

// sendBuffer bounds what the kernel holds for a peer that is behind. Otherwise that grows to megabytes
// of old tables.
const sendBuffer = 64 << 10

// headerTimeout is short because the hub does not know of a stream, and so cannot close it, until its
// header has been written.
const headerTimeout = 5 * time.Second

// ServeEvents takes the connection over as a stream of server-sent events, and returns at once.
func (h *Hub) ServeEvents(w http.ResponseWriter, r *http.Request, subscription Subscription) error {
	sub, err := h.admit(r.Context(), subscription)
	if err != nil {
		return err
	}
	header := eventHeader(w.Header())
	conn, _, err := smallBufferWriter{w}.Hijack()
	if err != nil {
		h.cancel(sub)
		return err
	}
	p := &eventPeer{conn: conn, socket: socketOf(conn)}
	if p.write(header, headerTimeout) != nil {
		p.close()
		h.cancel(sub)
		return nil //nolint:nilerr // there is no connection left to reply on
	}
	s := h.open(r, p, sub, subscription)
	if p.socket == nil {
		go func() {
			_, _ = io.Copy(io.Discard, conn) // returns when the peer leaves
			s.close()
		}()
	}
	return nil
}

// smallBufferWriter limits the send buffer of the connection that is taken from it.
type smallBufferWriter struct{ http.ResponseWriter }

func (w smallBufferWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, fmt.Errorf("take the connection over: %w", err)
	}
	limitSendBuffer(conn)
	return conn, buffers, nil
}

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

// eventHeader starts a reply whose body ends with the connection, so that events need no chunk framing.
func eventHeader(preset http.Header) []byte {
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
	return head.Bytes()
}

// eventPeer is a connection that was taken from the HTTP server, and so from its goroutine and buffers.
type eventPeer struct {
	conn   net.Conn
	socket *socket // nil where the connection can only be used by waiting on it
}

func (p *eventPeer) tryWrite(m *message) []byte {
	if p.socket == nil {
		return m.event
	}
	return m.event[p.socket.tryWrite(m.event):]
}

func (p *eventPeer) write(data []byte, timeout time.Duration) error {
	for {
		if err := p.conn.SetWriteDeadline(time.Now().Add(timeout)); err != nil {
			return err
		}
		n, err := p.conn.Write(data)
		if n == 0 || !errors.Is(err, os.ErrDeadlineExceeded) {
			return err
		}
		data = data[n:] // the peer is slow, but it is reading
	}
}

func (p *eventPeer) hasLeft() bool { return p.socket != nil && p.socket.hasLeft() }

// close goes beneath TLS, which would wait to say goodbye to a peer that is not reading.
func (p *eventPeer) close() { _ = beneathTLS(p.conn).Close() }
