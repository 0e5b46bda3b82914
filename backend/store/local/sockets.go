package local

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// socketPrefix is fixed because a socket's path is limited to about 100 bytes, which the data
// directory and $TMPDIR may both exceed.
const socketPrefix = "/tmp/ladder-"

// socketDir is a directory for a server's socket that only the server's user can enter.
type socketDir struct {
	path   string // family plus a random part, so that nobody can take the name first
	family string // the same for every run on one home
	user   *account
}

func newSocketDir(homePath string, user *account) socketDir {
	digest := sha256.Sum256([]byte(homePath))
	family := fmt.Sprintf("%s%x-", socketPrefix, digest[:8])
	return socketDir{path: family + rand.Text()[:12], family: family, user: user}
}

// reset leaves the directory existing and empty, and removes those that killed runs left behind.
// The home must be vacant.
func (d socketDir) reset() error {
	if !d.isPrivate(d.path) {
		if err := os.Mkdir(d.path, 0o700); err != nil {
			return fmt.Errorf("make a directory for the socket: %w", err)
		}
		if err := d.user.take(d.path); err != nil {
			return errors.Join(err, os.Remove(d.path))
		}
	}
	// Glob fails only on a malformed pattern.
	stale, _ := filepath.Glob(filepath.Join(d.path, "*"))
	family, _ := filepath.Glob(d.family + "*")
	for _, path := range family {
		if path != d.path && d.isPrivate(path) {
			stale = append(stale, path)
		}
	}
	for _, path := range stale {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	return nil
}

func (d socketDir) remove() error {
	if !d.isPrivate(d.path) {
		return nil
	}
	return os.RemoveAll(d.path)
}

func (d socketDir) isPrivate(path string) bool {
	uid := os.Geteuid()
	if d.user != nil {
		uid = d.user.uid
	}
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && info.Mode().Perm() == 0o700 && ownerOf(info).uid == uid
}
