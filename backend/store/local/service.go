// Package local runs the machine's own Redis and PostgreSQL as private children of this process.
//
// Each keeps its files in a subdirectory of the directory it is given ("redis" or "postgres") and
// listens only on a Unix socket that other users cannot reach. It stops when this process ends,
// however that happens.
package local

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"ladder/backend/lib/batch"
)

const (
	startTimeout = 5 * time.Minute // crash recovery that is cut short has to begin again
	stopTimeout  = 30 * time.Second
	probeTimeout = 2 * time.Second
	abortTimeout = 7 * time.Second // PostgreSQL gives its own processes 5 s before it kills them

	firstBackOff = 100 * time.Millisecond
	lastBackOff  = 5 * time.Second
	longestPause = 50 * time.Millisecond // between two looks at a server that is starting or ending
)

// server is what differs between Redis and PostgreSQL.
type server interface {
	// prepare readies the files, which no other process is using, and says what to run.
	prepare(ctx context.Context, h *home, socketDir string) (command, error)
	socket(socketDir string) string
	url(socketDir string) string
	// greet returns nil if the server behind conn takes requests.
	greet(conn net.Conn) error
}

// Service is a private server. Its methods are safe for concurrent use.
type Service struct {
	server  server
	home    *home
	sockets socketDir

	mu    sync.Mutex
	claim *os.File // nil after Stop or Kill
	child *child   // the latest one, which may have died; nil after Stop
}

func start(ctx context.Context, srv server, h *home, user *account) (*Service, error) {
	s := &Service{server: srv, home: h, sockets: newSocketDir(h.path, user)}
	if err := s.Restart(ctx); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

// URL is the address for redis.ParseURL or pgxpool.ParseConfig. It stays the same after Restart.
func (s *Service) URL() string {
	return s.server.url(s.sockets.path)
}

// Stop shuts the server down gracefully and waits for it. It may be called again, and after Kill.
func (s *Service) Stop() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.end((*child).stop)
	s.child = nil
	return errors.Join(err, s.sockets.remove())
}

// StopIfHung ends at once a server that does not reply, so that its clients fail rather than wait. That
// is as safe as a crash. Any other server is left running.
func (s *Service) StopIfHung() error {
	if !errors.Is(s.probe(context.Background()), os.ErrDeadlineExceeded) {
		return nil
	}
	slog.Warn("private service does not answer; ending it", "service", s.home.name)
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.end((*child).abort)
	s.child = nil
	return err
}

// Kill ends the server as a crash would, and waits until all its processes are gone.
// Run treats it as any other death.
func (s *Service) Kill() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.end((*child).kill)
}

// Restart brings the server back on the same address and files, and returns once it answers.
// It does nothing to a server that is running. ctx bounds the start, not the server's life.
func (s *Service) Restart(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ensureRunning(ctx)
}

// Run restarts the server whenever it dies, until ctx ends, and then returns nil and leaves it
// running. A server ended by Stop stays down until Restart.
func (s *Service) Run(ctx context.Context) error {
	backOff := firstBackOff
	for batch.Sleep(ctx, firstBackOff) {
		dead := s.deadChild()
		if dead == nil {
			continue
		}
		if dead.lifetime > lastBackOff {
			backOff = firstBackOff
		}
		slog.Warn("private service died; restarting it",
			"service", s.home.name, "cause", dead.outcome(), "after", backOff, "log", s.home.logTail())
		for batch.Sleep(ctx, backOff) {
			backOff = min(2*backOff, lastBackOff)
			err := s.revive(ctx)
			if err == nil || ctx.Err() != nil {
				break
			}
			slog.Error("private service did not restart; trying again", "service", s.home.name, "error", err)
		}
	}
	return nil
}

// deadChild returns the child if it has died other than by Stop, or else nil.
func (s *Service) deadChild() *child {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.child == nil || s.child.running() {
		return nil
	}
	return s.child
}

// revive is Restart, unless Stop was called in the meantime.
func (s *Service) revive(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.child == nil {
		return nil
	}
	return s.ensureRunning(ctx)
}

func (s *Service) ensureRunning(ctx context.Context) error {
	if s.child != nil && s.child.running() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	launched, err := s.launch(ctx)
	if err != nil {
		return fmt.Errorf("start private %s: %w", s.home.name, err)
	}
	s.child = launched
	return nil
}

func (s *Service) launch(ctx context.Context) (_ *child, err error) {
	if s.claim == nil {
		s.claim, err = s.home.claim()
		if err != nil {
			return nil, err
		}
	}
	if err := s.home.awaitVacant(ctx); err != nil {
		return nil, err
	}
	if err := s.sockets.reset(); err != nil {
		return nil, err
	}
	cmd, err := s.server.prepare(ctx, s.home, s.sockets.path)
	if err != nil {
		return nil, err
	}
	launched, err := spawn(s.home, cmd)
	if err != nil {
		return nil, err
	}
	err = batch.Poll(ctx, longestPause, func() (bool, error) {
		if !launched.running() {
			return false, errors.New(launched.outcome())
		}
		return s.probe(ctx) == nil, nil
	})
	if err != nil {
		return nil, errors.Join(s.home.quoteLog(err), launched.kill())
	}
	return launched, nil
}

func (s *Service) probe(ctx context.Context) error {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", s.server.socket(s.sockets.path))
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := conn.SetDeadline(time.Now().Add(probeTimeout)); err != nil {
		return err
	}
	return s.server.greet(conn)
}

// end takes the child down in the given way and gives up the directory.
func (s *Service) end(how func(*child) error) error {
	if s.claim == nil {
		return nil
	}
	var err error
	if s.child != nil {
		err = how(s.child)
	}
	err = errors.Join(err, unlock(s.claim))
	s.claim = nil
	if err != nil {
		return fmt.Errorf("stop private %s: %w", s.home.name, err)
	}
	return nil
}
