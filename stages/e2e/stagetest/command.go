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
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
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

// Command is one run of the real program.
type Command struct {
	// TempDir is the TMPDIR of a run that Begin started.
	TempDir string

	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr lockedBuffer
	exited         chan struct{}
}

func (d *Deployment) spawn(stdin string, args ...string) *Command {
	d.t.Helper()
	c := &Command{t: d.t, cmd: exec.CommandContext(d.t.Context(), args[0], args[1:]...), exited: make(chan struct{})}
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "LADDER_") })
	c.cmd.Env = slices.Concat(inherited, d.environment())
	c.cmd.Dir = d.t.TempDir()
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = strings.NewReader(stdin), &c.stdout, &c.stderr
	require.NoError(d.t, c.cmd.Start())
	go func() {
		_ = c.cmd.Wait() // the status is in ProcessState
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

// Run runs the real program on the deployment until it exits by itself.
func (d *Deployment) Run(args ...string) Outcome {
	d.t.Helper()
	return d.Pipe("", args...)
}

// Pipe is Run with text on standard input.
func (d *Deployment) Pipe(stdin string, args ...string) Outcome {
	d.t.Helper()
	return d.spawn(stdin, append([]string{Binary(d.t)}, args...)...).Wait()
}

// Begin is Run without the wait.
func (d *Deployment) Begin(args ...string) *Command {
	d.t.Helper()
	return d.BeginProgram(Binary(d.t), args...)
}

// BeginProgram is Begin for another build of the program. It too runs in an empty directory.
func (d *Deployment) BeginProgram(program string, args ...string) *Command {
	d.t.Helper()
	temp := d.t.TempDir()
	c := d.spawn("", slices.Concat([]string{"env", "TMPDIR=" + temp, program}, args)...)
	c.TempDir = temp
	return c
}

func (c *Command) running() bool {
	select {
	case <-c.exited:
		return false
	default:
		return true
	}
}

func (c *Command) outcome() Outcome {
	var status int
	if !c.running() {
		status = c.cmd.ProcessState.ExitCode()
	}
	return Outcome{Stdout: c.stdout.String(), Stderr: c.stderr.String(), Status: status}
}

// Await returns what a pattern's first group matches, once the standard output has it.
func (c *Command) Await(pattern string) string {
	c.t.Helper()
	return c.await(&c.stdout, pattern)
}

func (c *Command) await(output *lockedBuffer, pattern string) string {
	c.t.Helper()
	expression := regexp.MustCompile(pattern)
	var match []string
	backendtest.Until(c.t, "the program writes "+pattern, func() bool {
		running := c.running()
		match = expression.FindStringSubmatch(output.String())
		require.True(c.t, running || match != nil, "the program exited")
		return match != nil
	})
	return match[1]
}

// Wait returns once the program has exited by itself.
func (c *Command) Wait() Outcome {
	c.t.Helper()
	backendtest.Until(c.t, "the program exits", func() bool { return !c.running() })
	return c.outcome()
}

// Interrupt is Ctrl-C. It returns once the program has exited.
func (c *Command) Interrupt() Outcome {
	c.t.Helper()
	require.NoError(c.t, c.cmd.Process.Signal(os.Interrupt))
	return c.Wait()
}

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
