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
	path   string // prefix plus a random part, so that nobody can take the name first
	prefix string // the same for every run on one home
	user   *account
}

func newSocketDir(homePath string, user *account) socketDir {
	digest := sha256.Sum256([]byte(homePath))
	prefix := fmt.Sprintf("%s%x-", socketPrefix, digest[:8])
	return socketDir{path: prefix + rand.Text()[:12], prefix: prefix, user: user}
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
	ofThisHome, _ := filepath.Glob(d.prefix + "*")
	for _, path := range ofThisHome {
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
