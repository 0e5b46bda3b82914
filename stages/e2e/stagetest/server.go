package stagetest

import (
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/configs"
	"ladder/stages"
)

// pace is how much faster than in production a Server does its background work.
const pace = 20

// Server is a stage that runs in the test's process, on a clock that the test sets.
type Server struct {
	*Deployment
	*Client // anonymous; it follows the server across restarts
	Clock   *backendtest.Clock
	// Pace is stages.Options.Pace, from the next start.
	Pace int
	// App is nil while the server is stopped.
	App *stages.App

	listener *httptest.Server
}

// Start runs a new deployment of a stage until the test ends, and returns once it is ready.
func Start(t testing.TB, stage string, settings ...Settings) *Server {
	t.Helper()
	s := NewDeployment(t, stage, settings...).Server()
	s.Restart()
	return s
}

// Server returns a server of the deployment that has not been started.
func (d *Deployment) Server() *Server {
	return &Server{Deployment: d, Client: ClientOf(d.t, "", ""), Clock: new(backendtest.Clock), Pace: pace}
}

// Sibling starts one more instance on the same services and the same clock.
func (s *Server) Sibling() *Server {
	s.Client.t.Helper()
	sibling := s.Deployment.Sibling().Server()
	sibling.Clock = s.Clock
	sibling.Pace = s.Pace
	sibling.Restart()
	return sibling
}

// TryStart starts a stopped server, or returns why it refuses to.
func (s *Server) TryStart() error {
	t := s.Client.t
	config, err := configs.Load(configs.Sources{Environment: s.environment()})
	if err != nil {
		return err
	}
	app, err := stages.Start(t.Context(), config, stages.Options{
		Clock: s.Clock.Now, Pace: s.Pace, Addresses: func() []string { return []string{s.URL()} },
	})
	if err != nil {
		return err
	}
	s.App = app
	s.listener = httptest.NewServer(app.Handler)
	t.Cleanup(s.Stop)
	s.aim(s.listener.URL, app.Secrets()["admin_token"])
	return app.Listening(s.listener.URL)
}

// Restart stops the server if it runs, starts it with the current Settings, and waits until it is ready.
func (s *Server) Restart() {
	s.Client.t.Helper()
	s.Stop()
	require.NoError(s.Client.t, s.TryStart())
	s.AwaitReady()
}

// Flip restarts the server at another stage.
func (s *Server) Flip(stage string) {
	s.Client.t.Helper()
	s.Settings["stage"] = stage
	s.Restart()
}

// Stop shuts the server down in good order, cutting off any stream.
func (s *Server) Stop() {
	if s.App == nil {
		return
	}
	s.listener.CloseClientConnections()
	s.listener.Close()
	app := s.App
	s.App = nil
	require.NoError(s.Client.t, app.Close())
}
