package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"ladder/backend"
	"ladder/backend/lib/heap"
	"ladder/configs"
	"ladder/stages"
	"ladder/stages/datadir"
)

// shutdownGrace is how long requests under way may take to finish.
const shutdownGrace = 15 * time.Second

// heapFloor is the size of a slice that is never touched, and so takes no memory, but that the collector
// counts. Without it a heap of a few megabytes is collected hundreds of times a second under load.
const heapFloor = 16 << 20

// server is a stage that is listening.
type server struct {
	*stages.App
	config  configs.Config
	address *net.TCPAddr
	http    *http.Server
	drain   *drain
	failed  chan error
}

func serve(cmd *cobra.Command, config configs.Config, _ []string) error {
	defer runtime.KeepAlive(make([]byte, heapFloor))
	heap.Pace()
	s, err := startServer(cmd.Context(), config, nil)
	if err != nil {
		return err
	}
	return s.announceAndWait(cmd)
}

func (s *server) announceAndWait(cmd *cobra.Command) error {
	slog.Info("listening", "addr", s.address.String(), "stage", s.config.Stage)
	s.printBanner(cmd.OutOrStdout())
	return s.wait(cmd.Context())
}

// startServer puts wrap, unless it is nil, in front of the stage's handler.
func startServer(ctx context.Context, config configs.Config, wrap func(http.Handler) http.Handler) (*server, error) {
	// The port comes first: a start that cannot serve should not have changed the data's stage.
	listener, err := listen(ctx, config.Listen)
	if err != nil && datadir.InUse(config.Data) {
		return nil, fmt.Errorf("it is already running in another window; use that one. 程序已在另一个窗口中运行，请使用那个窗口。(%w)", err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s; if another program has the port, choose one with --listen :8081 (%w)", config.Listen, err)
	}
	s := &server{config: config, address: listener.Addr().(*net.TCPAddr), failed: make(chan error, 1)}
	options := stages.Options{Addresses: func() []string { return urlsOf(s.address) }}
	s.App, err = stages.Start(ctx, config, options)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	if wrap != nil {
		s.Handler = wrap(s.Handler)
	}
	if err := s.Listening(localURL(s.address)); err != nil {
		slog.Warn("cannot note the address in the data directory", "error", err)
	}
	s.drain = newDrain(listener, s.Handler)
	s.http = newHTTPServer(s.drain, clientPatience, s.drain.track)
	go func() { s.failed <- s.http.Serve(joiningListener{listener, clientPatience}) }()
	return s, nil
}

// wait serves until ctx ends or the server breaks, and then stops.
func (s *server) wait(ctx context.Context) error {
	select {
	case err := <-s.failed:
		return errors.Join(err, s.stop())
	case <-s.Broken():
		return s.stop() // with the cause, so that a supervisor starts it again
	case <-ctx.Done():
		slog.Info("stopping")
		if stages.Has(s.config.Stage, backend.CanFanOut) { // other instances can take this one's work
			s.drain.run(s.failed)
		}
		return s.stop()
	}
}

// stop lets the requests under way finish before it closes the stores.
func (s *server) stop() error {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	if err := s.http.Shutdown(ctx); err != nil {
		slog.Warn("cutting off requests that did not finish in time")
		_ = s.http.Close()
	}
	return s.Close()
}
