package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"ladder/backend/lib/batch"
)

const (
	claimFile     = "owner.lock"
	occupancyFile = "server.lock"
	logFile       = "server.log"

	logTailBytes = 4096
	logTailLines = 10
)

var errLocked = errors.New("locked by another process")

// home is the directory that holds one service's files.
//
// Two file locks say who is using it. The claim is held by this process alone, and keeps other Ladders out.
// The occupancy is inherited by the child and all that it forks, so the home is vacant exactly when the
// last of them has gone.
type home struct {
	name string // also the section of the configuration that holds the service's url
	path string
}

func openHome(dir, name string) (*home, error) {
	if !supported {
		return nil, fmt.Errorf("a private %s cannot run on %s: set %[1]s.url to a running server", name, runtime.GOOS)
	}
	path, err := filepath.Abs(filepath.Join(dir, name))
	if err != nil {
		return nil, fmt.Errorf("find the directory for private %s: %w", name, err)
	}
	// A restored backup may have come with a looser mode.
	if err := cmp.Or(os.MkdirAll(path, 0o700), os.Chmod(path, 0o700)); err != nil {
		return nil, fmt.Errorf("make the directory for private %s: %w", name, err)
	}
	return &home{name: name, path: path}, nil
}

func (h *home) file(name string) string {
	return filepath.Join(h.path, name)
}

func (h *home) claim() (*os.File, error) {
	claim, err := lock(h.file(claimFile))
	if errors.Is(err, errLocked) {
		return nil, fmt.Errorf("%s is in use by another Ladder: stop it, or choose another data directory", h.path)
	}
	return claim, err
}

// occupy returns the lock for a child to inherit. Closing it here leaves it with the child.
func (h *home) occupy() (*os.File, error) {
	return lock(h.file(occupancyFile))
}

// awaitVacant waits for the processes of an earlier child, this Ladder's or a dead one's, to go.
func (h *home) awaitVacant(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, stopTimeout, fmt.Errorf(
		"an earlier server is still running: end the processes that `lsof %q` lists", h.file(occupancyFile)))
	defer cancel()
	return batch.Poll(ctx, longestPause, func() (bool, error) {
		occupancy, err := h.occupy()
		switch {
		case errors.Is(err, errLocked):
			return false, nil
		case errors.Is(err, fs.ErrNotExist):
			return true, nil // the directory was deleted, so there is nothing left to protect
		case err != nil:
			return false, err
		}
		return true, unlock(occupancy)
	})
}

// newLog starts an empty log and keeps the one before it.
func (h *home) newLog() (*os.File, error) {
	path := h.file(logFile)
	if err := os.Rename(path, path+".old"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

func (h *home) quoteLog(err error) error {
	return fmt.Errorf("%w; %s ends:\n%s", err, h.file(logFile), h.logTail())
}

func (h *home) logTail() string {
	log, err := os.Open(h.file(logFile))
	if err != nil {
		return err.Error()
	}
	defer log.Close()
	_, _ = log.Seek(-logTailBytes, io.SeekEnd) // fails on a shorter log, which is then read whole
	tail, err := io.ReadAll(log)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(tail)), "\n")
	return strings.Join(lines[max(0, len(lines)-logTailLines):], "\n")
}
