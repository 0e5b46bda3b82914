package cli

import (
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"
)

// clientPatience is how long the server waits on a client. Each one that waits holds a file descriptor,
// and a few thousand would leave none for anyone else.
const clientPatience = 30 * time.Second

// newHTTPServer returns a server that drops clients who stall. It must be given a joiningListener, which
// drops those who stop reading: WriteTimeout would also count a slow handler, or a long download.
func newHTTPServer(handler http.Handler, patience time.Duration, track func(net.Conn, http.ConnState)) *http.Server {
	return &http.Server{
		Handler:  handler,
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
		ConnState: func(conn net.Conn, state http.ConnState) {
			finishReply(conn, state)
			track(conn, state)
		},
		// This ends with the request's last byte. A handler that takes a large file extends it.
		ReadTimeout: patience,
		// A client that never reads a small reply looks idle, as the system has taken the reply from us.
		IdleTimeout: patience,
	}
}

// writeWhileMoving writes for as long as the peer keeps reading, and fails once it has taken nothing
// for as long as patience.
func writeWhileMoving(conn net.Conn, data net.Buffers, patience time.Duration) (written int, err error) {
	moved := time.Now()
	for {
		// A write does not say when it last made progress, so each waits only a part of the time.
		if err := conn.SetWriteDeadline(time.Now().Add(patience / 30)); err != nil {
			return written, err
		}
		n, err := data.WriteTo(conn)
		written += int(n)
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return written, err
		}
		if n > 0 {
			moved = time.Now()
		} else if time.Since(moved) >= patience {
			return written, err
		}
	}
}
