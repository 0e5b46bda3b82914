package cli

import (
	"context"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

// idleGrace is how long a proxy has to close its idle connections. configs/nginx.conf takes 2 s.
const idleGrace = 3 * time.Second

// listen opens a listener that can be drained. Go would choose Multipath TCP, on which Linux refuses the
// socket filter that holds off new connections.
func listen(ctx context.Context, address string) (*net.TCPListener, error) {
	var config net.ListenConfig
	config.SetMultipathTCP(false)
	listener, err := config.Listen(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return listener.(*net.TCPListener), nil
}

// drain hands a proxy's traffic over to other instances. A proxy may not repeat a POST that it has
// sent, so no connection may be closed under one, as http.Server.Shutdown can do to an idle one.
type drain struct {
	listener *net.TCPListener
	next     http.Handler

	begun   atomic.Bool
	open    atomic.Int64 // connections, not counting streams
	changed chan struct{}
}

func newDrain(listener *net.TCPListener, next http.Handler) *drain {
	return &drain{listener: listener, next: next, changed: make(chan struct{}, 1)}
}

func (d *drain) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if d.begun.Load() {
		w.Header().Set("Connection", "close")
		if r.URL.Path == "/readyz" {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
	}
	d.next.ServeHTTP(w, r)
}

func (d *drain) track(_ net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		d.open.Add(1)
	case http.StateClosed, http.StateHijacked:
		d.open.Add(-1)
	}
	if d.begun.Load() {
		select {
		case d.changed <- struct{}{}:
		default:
		}
	}
}

// run refuses new connections, which a proxy takes elsewhere, and only then ends each open one with its
// next reply. It returns when they are closed or quiet. served gets a value once the server has
// stopped accepting.
func (d *drain) run(served <-chan error) {
	emptyBacklog(d.listener)
	_ = d.listener.Close() // it is of no more use either way
	<-served
	d.begun.Store(true)
	limit := time.After(shutdownGrace)
	for d.open.Load() > 0 {
		select {
		case <-d.changed:
		case <-time.After(idleGrace):
			return
		case <-limit:
			return
		}
	}
}
