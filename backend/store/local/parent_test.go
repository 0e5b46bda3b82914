//go:build unix

package local

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
)

const parentKindVariable = "LOCAL_TEST_PARENT_OF"

// TestMain doubles as a process that owns a service, for tests to interrupt and kill.
func TestMain(m *testing.M) {
	for _, k := range kinds {
		if os.Getenv(parentKindVariable) == k.name {
			if err := actAsParent(k); err != nil {
				fmt.Fprintln(os.Stderr, err)
				os.Exit(1)
			}
			return
		}
	}
	m.Run()
}

func actAsParent(k kind) error {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	s, err := k.start(context.Background(), ".")
	if err != nil {
		return err
	}
	fmt.Println(s.URL(), s.sockets.path, s.child.cmd.Process.Pid)
	_, _ = io.Copy(io.Discard, os.Stdin)
	return s.Stop()
}

type parent struct {
	cmd            *exec.Cmd
	url, socketDir string
	serverPID      int
}

func startParent(t *testing.T, k kind, dir string) *parent {
	t.Helper()
	program, err := os.Executable()
	must(t, err)
	p := &parent{cmd: exec.Command(program)}
	p.cmd.Dir, p.cmd.Stderr = dir, os.Stderr
	p.cmd.Env = append(p.cmd.Environ(), parentKindVariable+"="+k.name)
	p.cmd.SysProcAttr = processAttributes(0, nil) // as a terminal's foreground job
	input, err := p.cmd.StdinPipe()
	must(t, err)
	output, err := p.cmd.StdoutPipe()
	must(t, err)
	must(t, p.cmd.Start())
	t.Cleanup(func() {
		input.Close()
		_ = p.cmd.Wait()
	})
	_, err = fmt.Fscanln(bufio.NewReader(output), &p.url, &p.socketDir, &p.serverPID)
	must(t, err)
	return p
}

func (p *parent) kill(t *testing.T) {
	t.Helper()
	must(t, p.cmd.Process.Kill())
	refused(t, p.cmd.Wait(), "killed")
}

func TestCtrlCDoesNotReachTheServer(t *testing.T) {
	eachKind(t, func(t *testing.T, k kind) {
		p := startParent(t, k, t.TempDir())
		group, err := syscall.Getpgid(p.serverPID)
		must(t, err)
		equal(t, "in the parent's group", group == p.cmd.Process.Pid, false)
		must(t, syscall.Kill(-p.cmd.Process.Pid, syscall.SIGINT))
		k.remember(t, p.url, "the last flush")
	})
}

func TestServerStopsWithAKilledParent(t *testing.T) {
	eachKind(t, func(t *testing.T, k kind) {
		dir := t.TempDir()
		p := startParent(t, k, dir)
		t.Cleanup(func() { must(t, os.RemoveAll(p.socketDir)) })
		p.kill(t)
		h := &home{path: filepath.Join(dir, k.name)}
		must(t, h.awaitVacant(t.Context()))
		contains(t, h.logTail(), k.farewell)
	})
}

func TestStartStraightAfterAKilledParent(t *testing.T) {
	eachKind(t, func(t *testing.T, k kind) {
		dir := t.TempDir()
		p := startParent(t, k, dir)
		k.remember(t, p.url, "kept")
		p.kill(t)
		equal(t, "data", k.recall(t, k.mustStart(t, dir).URL()), "kept")
		equal(t, "old socket directory exists", exists(p.socketDir), false)
	})
}
