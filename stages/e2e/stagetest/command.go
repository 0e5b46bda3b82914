package stagetest

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
)

// Command is a run of the real program that a test watches and ends itself.
type Command struct {
	// TempDir is the run's TMPDIR.
	TempDir string

	t     testing.TB
	child *child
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
	return &Command{TempDir: temp, t: d.t, child: d.spawn("", slices.Concat([]string{"env", "TMPDIR=" + temp, program}, args)...)}
}

// Await returns what a pattern's first group matches, once the standard output has it.
func (c *Command) Await(pattern string) string {
	c.t.Helper()
	expression := regexp.MustCompile(pattern)
	var match []string
	backendtest.Until(c.t, "the program writes "+pattern, func() bool {
		running := c.child.running()
		match = expression.FindStringSubmatch(c.child.stdout.String())
		require.True(c.t, running || match != nil, "the program exited")
		return match != nil
	})
	return match[1]
}

// Wait returns once the program has exited by itself.
func (c *Command) Wait() Outcome {
	c.t.Helper()
	return c.child.wait(c.t)
}

// Interrupt is Ctrl-C. It returns once the program has exited.
func (c *Command) Interrupt() Outcome {
	c.t.Helper()
	require.NoError(c.t, c.child.command.Process.Signal(os.Interrupt))
	return c.Wait()
}
