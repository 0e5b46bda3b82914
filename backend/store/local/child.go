package local

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// guardScript stops the child when this process ends, however that happens. It leads the child's process
// group, and waits for the end of a pipe that only this process holds open; then it interrupts the group.
// Unlike a parent-death signal this works on macOS too, and no process id is kept that could go stale.
const guardScript = `trap '' HUP; read -r line; kill -s INT 0`

// sharedDirPath is where a child on Linux finds command.sharedDir.
const sharedDirPath = "/proc/self/fd/3"

// account is a user to run a child as. A nil account is the current user.
type account struct{ uid, gid int }

func (a *account) take(path string) error {
	if a == nil {
		return nil
	}
	return os.Lchown(path, a.uid, a.gid)
}

// command is a program that shuts down gracefully on SIGINT.
type command struct {
	program   string
	args      []string
	workDir   string
	user      *account
	sharedDir string // if set, opened here and inherited at sharedDirPath
	// abortSignals, if any, make it end at once together with all that it has forked. A kill would leave those.
	abortSignals []os.Signal
}

// child is a running or finished command.
type child struct {
	cmd          *exec.Cmd
	home         *home
	abortSignals []os.Signal
	exited       chan struct{}
	err          error         // set before exited is closed
	lifetime     time.Duration // likewise
}

// spawn starts c in a vacant home, outside the terminal's process group.
func spawn(h *home, c command) (*child, error) {
	occupancy, err := h.occupy()
	if err != nil {
		return nil, err
	}
	defer occupancy.Close()
	log, err := h.newLog()
	if err != nil {
		return nil, err
	}
	defer log.Close()

	cmd := exec.Command(c.program, c.args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.workDir, childEnv(), log, log
	if c.sharedDir != "" {
		shared, err := os.Open(c.sharedDir)
		if err != nil {
			return nil, err
		}
		defer shared.Close()
		cmd.ExtraFiles = append(cmd.ExtraFiles, shared)
	}
	cmd.ExtraFiles = append(cmd.ExtraFiles, occupancy)

	group, stopGuard, err := startGuard()
	if err != nil {
		return nil, err
	}
	cmd.SysProcAttr = processAttributes(group, c.user)
	if err := cmd.Start(); err != nil {
		stopGuard()
		if c.user != nil {
			err = fmt.Errorf("%w (as user %d, because it refuses root: install it where "+
				"that user can run it, or run Ladder as an ordinary user)", err, c.user.uid)
		}
		return nil, err
	}

	since := time.Now()
	started := &child{cmd: cmd, home: h, abortSignals: c.abortSignals, exited: make(chan struct{})}
	go func() {
		started.err = cmd.Wait()
		started.lifetime = time.Since(since)
		stopGuard()
		close(started.exited)
	}()
	return started, nil
}

// startGuard opens a process group. stopGuard interrupts whatever is left in it.
func startGuard() (group int, stopGuard func(), err error) {
	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.Dir, guard.Env, guard.SysProcAttr = "/", childEnv(), processAttributes(0, nil)
	pipe, err := guard.StdinPipe()
	if err != nil {
		return 0, nil, err
	}
	if err := guard.Start(); err != nil {
		return 0, nil, err
	}
	return guard.Process.Pid, func() {
		_ = pipe.Close()
		_ = guard.Wait() // it ends by its own signal
	}, nil
}

// childEnv keeps Ladder's secrets, and settings meant for another server, away from children.
func childEnv() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"),
		"LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH"),
		"LC_ALL=C",
		"TZ=UTC",
	}
}

// runToEnd runs c in a vacant home, and leaves it vacant.
func runToEnd(ctx context.Context, h *home, c command) error {
	started, err := spawn(h, c)
	if err != nil {
		return err
	}
	select {
	case <-started.exited:
	case <-ctx.Done():
		return errors.Join(context.Cause(ctx), started.kill())
	}
	if started.err != nil {
		err = h.quoteLog(errors.New(started.outcome()))
	}
	return errors.Join(err, started.wait())
}

func (c *child) running() bool {
	select {
	case <-c.exited:
		return false
	default:
		return true
	}
}

// outcome says how a finished child ended.
func (c *child) outcome() string {
	return fmt.Sprintf("%s ended (%s)", filepath.Base(c.cmd.Path), c.cmd.ProcessState)
}

func (c *child) stop() error {
	if err := c.signal(os.Interrupt); err != nil {
		return err
	}
	select {
	case <-c.exited:
		return c.wait()
	case <-time.After(stopTimeout):
		return errors.Join(fmt.Errorf("killed, as it did not stop within %s", stopTimeout), c.kill())
	}
}

func (c *child) abort() error {
	for _, sig := range c.abortSignals {
		if err := c.signal(sig); err != nil {
			return err
		}
	}
	if len(c.abortSignals) > 0 {
		select {
		case <-c.exited:
		case <-time.After(abortTimeout):
		}
	}
	return c.kill()
}

func (c *child) kill() error {
	if err := c.signal(os.Kill); err != nil {
		return err
	}
	return c.wait()
}

// wait returns once the child and everything it forked have gone.
func (c *child) wait() error {
	<-c.exited
	return c.home.awaitVacant(context.Background())
}

func (c *child) signal(sig os.Signal) error {
	if err := c.cmd.Process.Signal(sig); !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	return nil
}
