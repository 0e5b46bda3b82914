package live

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/lib/batch"
)

// maxCommand is the most bytes that a peer may send in one message.
const maxCommand = 4 << 10

var (
	errBadCommand = backend.Define(backend.Invalid, "invalid_message",
		`a message must be {"type": "subscribe", "dimension": "…"} or {"type": "refresh"}`,
		`消息必须是 {"type": "subscribe", "dimension": "…"} 或 {"type": "refresh"}`)
	// errHandshake has been answered already.
	errHandshake = errors.New("the WebSocket handshake failed")
)

// ServeSocket implements backend.Live.
func (h *Hub) ServeSocket(w http.ResponseWriter, r *http.Request, watch Watch) error {
	var conn *websocket.Conn
	s, err := h.open(r.Context(), watch, languageOf(r), func() (_ peer, err error) {
		// Boards are public and no cookie is read, so another origin gains nothing by connecting.
		if conn, err = websocket.Accept(upgrade{w}, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); err != nil {
			return nil, errHandshake
		}
		return socketPeer{conn}, nil
	})
	if errors.Is(err, errHandshake) {
		return nil
	} else if err != nil {
		return err
	}
	conn.SetReadLimit(maxCommand)
	s.converse(conn, watch)
	return nil
}

// converse obeys the peer's commands, at most one a gap, until either side closes.
func (s *stream) converse(conn *websocket.Conn, watch Watch) {
	defer s.close()
	watch.LastEventID = ""
	for {
		_, data, err := conn.Read(context.Background())
		if err != nil {
			return
		}
		began := time.Now()
		if err := s.obey(data, &watch); err != nil {
			problem, known := errors.AsType[*backend.Error](err)
			if !known {
				problem = backend.ErrCatchingUp
			}
			s.send(problemMessage(errorType, problem, s.language))
		}
		batch.Sleep(s.hub.life, time.Until(began.Add(s.hub.Gap)))
	}
}

// obey starts the stream afresh from a snapshot. If that fails, it carries on as it was.
func (s *stream) obey(data []byte, watch *Watch) error {
	var command struct {
		Type      string             `json:"type"`
		Dimension calendar.Dimension `json:"dimension"`
	}
	if json.Unmarshal(data, &command) != nil {
		return errBadCommand
	}
	wanted := *watch
	switch command.Type {
	case "subscribe":
		wanted.Dimension = command.Dimension
	case "refresh":
	default:
		return errBadCommand
	}
	w, err := s.hub.seat(s.hub.life, wanted)
	if err != nil {
		return err
	}
	*watch = wanted
	w.attach(s, wanted)
	return nil
}

// upgrade gives a WebSocket the same small send buffer as an event stream.
type upgrade struct{ http.ResponseWriter }

func (u upgrade) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(u.ResponseWriter).Hijack()
	limitSendBuffer(conn)
	return conn, buffers, err
}

// socketPeer is a WebSocket. Its library can only wait, so every write is left to the stream's draining.
type socketPeer struct{ conn *websocket.Conn }

func (socketPeer) greeting() *message { return nil }

func (socketPeer) bytesOf(m *message) []byte { return m.data }

func (socketPeer) tryWrite([]byte) int { return 0 }

func (p socketPeer) write(data []byte, patience time.Duration) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return p.conn.Write(ctx, websocket.MessageText, data)
}

func (socketPeer) hasLeft() bool { return false }

func (p socketPeer) close() { _ = p.conn.CloseNow() }
