package stagetest

import (
	"slices"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/stages/datadir"
)

// Process is the real program, serving.
type Process struct {
	*Deployment
	*Client // anonymous; it follows the process across restarts
	// Wrapper is a command that execs its further arguments, from the next start.
	Wrapper []string

	child *Command
}

// Launch runs the real program on a new deployment until the test ends, and returns once it is ready.
func Launch(t testing.TB, stage string, settings ...Settings) *Process {
	t.Helper()
	return NewDeployment(t, stage, settings...).Launch()
}

// Launch runs the real program until the test ends, and returns once it is ready.
func (d *Deployment) Launch() *Process {
	d.t.Helper()
	p := &Process{Deployment: d, Client: ClientOf(d.t, "", "")}
	p.Restart()
	return p
}

// Restart kills the process if it runs, starts it with the current Settings, and waits until it is ready.
func (p *Process) Restart() {
	t := p.Client.t
	t.Helper()
	p.Kill()
	p.child = p.spawn("", append(slices.Clone(p.Wrapper), Binary(t))...)
	address := p.child.await(&p.child.stderr, `listening.*?addr\W+(127\.0\.0\.1:\d+)\D`)
	token := p.Settings["auth.admin_token"]
	if token == "" {
		var err error
		token, err = datadir.KeptAdminToken(p.Dir())
		require.NoError(t, err)
	}
	p.aim("http://"+address, token)
	p.AwaitReady()
}

// Kill is kill -9. It returns once the process is gone.
func (p *Process) Kill() {
	if p.child != nil {
		_ = p.child.cmd.Process.Kill() // it may have exited already
		<-p.child.exited
	}
}

// Stop asks the process to shut down, and fails the test unless it does so cleanly.
func (p *Process) Stop() Outcome {
	t := p.Client.t
	t.Helper()
	require.NoError(t, p.child.cmd.Process.Signal(syscall.SIGTERM))
	outcome := p.child.Wait()
	require.Zero(t, outcome.Status, "exit status")
	return outcome
}

// Output returns what the latest process has written.
func (p *Process) Output() Outcome { return p.child.outcome() }

// PID returns the id of the latest process.
func (p *Process) PID() int { return p.child.cmd.Process.Pid }
