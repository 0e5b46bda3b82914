package live

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/lib/batch"
)

// maxCommand is the most bytes that a peer may send in one message.
const maxCommand = 4 << 10

// socketProtocol is offered beside a credential, because a browser wants one of its offers to be accepted.
const socketProtocol = "ladder"

var errBadCommand = backend.Define(backend.Invalid, "invalid_message",
	`a message must be {"type": "subscribe", "dimension": "…"} or {"type": "refresh"}`,
	`消息必须是 {"type": "subscribe", "dimension": "…"} 或 {"type": "refresh"}`)

// ServeSocket carries the same messages as ServeEvents over a WebSocket, and returns when that closes.
func (h *Hub) ServeSocket(w http.ResponseWriter, r *http.Request, subscription Subscription) error {
	sub, err := h.admit(r.Context(), subscription)
	if err != nil {
		return err
	}
	// No cookie is read, so another origin gains nothing by connecting.
	conn, err := websocket.Accept(smallBufferWriter{w}, r, &websocket.AcceptOptions{InsecureSkipVerify: true, Subprotocols: []string{socketProtocol}})
	if err != nil {
		h.cancel(sub)
		return nil //nolint:nilerr // Accept has replied already
	}
	conn.SetReadLimit(maxCommand)
	s := h.open(r, socketPeer{conn}, sub, subscription)
	s.readCommands(conn, subscription)
	return nil
}

// readCommands runs the peer's commands, at most one in each push interval, until either side closes.
func (s *stream) readCommands(conn *websocket.Conn, subscription Subscription) {
	defer s.close()
	subscription.LastEventID = ""
	for {
		_, data, err := conn.Read(context.Background())
		if err != nil {
			return
		}
		began := time.Now()
		if err := s.runCommand(data, &subscription); err != nil {
			problem, known := errors.AsType[*backend.Error](err)
			if !known {
				problem = backend.ErrCatchingUp
			}
			s.send(problemMessage(errorType, problem, s.language))
		}
		batch.Sleep(s.hub.life, time.Until(began.Add(s.hub.options.Timing.Push)))
	}
}

// runCommand starts the stream again from a snapshot. If that fails, the stream carries on as it was.
func (s *stream) runCommand(data []byte, subscription *Subscription) error {
	var command struct {
		Type      string             `json:"type"`
		Dimension calendar.Dimension `json:"dimension"`
	}
	if json.Unmarshal(data, &command) != nil {
		return errBadCommand
	}
	wanted := *subscription
	switch command.Type {
	case "subscribe":
		wanted.Dimension = command.Dimension
	case "refresh":
	default:
		return errBadCommand
	}
	sub, err := s.hub.subscribe(s.hub.life, wanted)
	if err != nil {
		return err
	}
	*subscription = wanted
	sub.attach(s, wanted)
	return nil
}

// socketPeer is a WebSocket. Its library cannot write without waiting, so drain does all the writing.
type socketPeer struct{ conn *websocket.Conn }

func (socketPeer) tryWrite(m *message) []byte { return m.data }

func (p socketPeer) write(data []byte, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return p.conn.Write(ctx, websocket.MessageText, data)
}

func (socketPeer) hasLeft() bool { return false }

func (p socketPeer) close() { _ = p.conn.CloseNow() }
