package stagetest

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/datadir"
)

var build = sync.OnceValues(func() (string, error) {
	path := filepath.Join(backendtest.SharedDir(), "ladder")
	command := exec.CommandContext(context.Background(), "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "ladder")
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, nil
})

// Binary returns the path of the real program, which is built once for a package's tests.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	require.NoError(t, err)
	return path
}

// Outcome is what a run of the program has written so far, and how it ended.
type Outcome struct {
	Stdout, Stderr string
	Status         int
}

// child is one run of the program.
type child struct {
	command        *exec.Cmd
	stdout, stderr lockedBuffer
	exited         chan struct{}
}

func (d *Deployment) spawn(stdin string, args ...string) *child {
	d.t.Helper()
	c := &child{command: exec.CommandContext(d.t.Context(), args[0], args[1:]...), exited: make(chan struct{})}
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "LADDER_") })
	c.command.Env, c.command.Dir = slices.Concat(inherited, d.environment()), d.t.TempDir()
	c.command.Stdin, c.command.Stdout, c.command.Stderr = strings.NewReader(stdin), &c.stdout, &c.stderr
	require.NoError(d.t, c.command.Start())
	go func() {
		_ = c.command.Wait() // the status is in ProcessState
		close(c.exited)
	}()
	d.t.Cleanup(func() {
		<-c.exited // the end of the test's context has killed it
		if d.t.Failed() {
			d.t.Logf("%v wrote:\n%s", args[1:], c.stderr.String())
		}
	})
	return c
}

func (c *child) running() bool {
	select {
	case <-c.exited:
		return false
	default:
		return true
	}
}

func (c *child) outcome() Outcome {
	outcome := Outcome{}
	if !c.running() {
		outcome.Status = c.command.ProcessState.ExitCode()
	}
	outcome.Stdout, outcome.Stderr = c.stdout.String(), c.stderr.String()
	return outcome
}

func (c *child) wait(t testing.TB) Outcome {
	t.Helper()
	backendtest.Until(t, "the program exits", func() bool { return !c.running() })
	return c.outcome()
}

// Run runs the real program on the deployment until it exits by itself.
func (d *Deployment) Run(args ...string) Outcome {
	d.t.Helper()
	return d.Pipe("", args...)
}

// Pipe is Run with text on standard input.
func (d *Deployment) Pipe(stdin string, args ...string) Outcome {
	d.t.Helper()
	return d.spawn(stdin, append([]string{Binary(d.t)}, args...)...).wait(d.t)
}

// Process is the real program, serving.
type Process struct {
	*Deployment
	*Client // anonymous; it follows the process across restarts
	// Wrapper is a command that execs its further arguments, from the next start.
	Wrapper []string

	child *child
}

// Launch runs the real program on a new deployment until the test ends, and returns once it is ready.
func Launch(t testing.TB, stage string, settings ...Settings) *Process {
	t.Helper()
	return NewDeployment(t, stage, settings...).Launch()
}

// Launch runs the real program until the test ends, and returns once it is ready.
func (d *Deployment) Launch() *Process {
	d.t.Helper()
	p := &Process{Deployment: d, Client: newClient(d.t)}
	p.Restart()
	return p
}

var listening = regexp.MustCompile(`listening.*?addr\W+(127\.0\.0\.1:\d+)\D`)

// Restart kills the process if it runs, starts it with the current Settings, and waits until it is ready.
func (p *Process) Restart() {
	t := p.Client.t
	t.Helper()
	p.Kill()
	p.child = p.spawn("", append(slices.Clone(p.Wrapper), Binary(t))...)
	var address []string
	backendtest.Until(t, "the program listens", func() bool {
		require.True(t, p.child.running(), "the program exited")
		address = listening.FindStringSubmatch(p.child.stderr.String())
		return address != nil
	})
	token := p.Settings["auth.admin_token"]
	if token == "" {
		var err error
		token, err = datadir.KeptAdminToken(p.Dir())
		require.NoError(t, err)
	}
	p.aim("http://"+address[1], token)
	p.AwaitReady()
}

// Kill is kill -9. It returns once the process is gone.
func (p *Process) Kill() {
	if p.child != nil {
		_ = p.child.command.Process.Kill() // it may have exited already
		<-p.child.exited
	}
}

// Stop asks the process to shut down, and fails the test unless it does so cleanly.
func (p *Process) Stop() Outcome {
	t := p.Client.t
	t.Helper()
	require.NoError(t, p.child.command.Process.Signal(syscall.SIGTERM))
	outcome := p.child.wait(t)
	require.Zero(t, outcome.Status, "exit status")
	return outcome
}

// Output returns what the latest process has written.
func (p *Process) Output() Outcome { return p.child.outcome() }

// PID returns the id of the latest process.
func (p *Process) PID() int { return p.child.command.Process.Pid }

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
