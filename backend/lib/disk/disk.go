// Package disk writes files so that a crash or a power cut leaves either the old one or the new one.
package disk

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Stage writes a file's next version beside it, for its owner only, and returns that version's path.
func Stage(path string, write func(io.Writer) error) (string, error) {
	return stageAs(path+".tmp", write)
}

func stageAs(staged string, write func(io.Writer) error) (string, error) {
	file, err := os.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return "", err
	}
	buffered := bufio.NewWriterSize(file, 256<<10)
	err = errors.Join(write(buffered), buffered.Flush(), file.Sync(), file.Close())
	if err != nil {
		_ = os.Remove(staged) // a full disk needs the room back
	}
	return staged, err
}

// Rename moves a file or a directory into place, durably.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(to))
}

// SyncDir makes a directory's list of names durable.
func SyncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot sync a directory, and NTFS journals a rename itself
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// SaveJSON replaces a small JSON file. Instances that share a directory may do so at the same moment.
func SaveJSON(path string, value any) error {
	staged, err := stageAs(path+"."+rand.Text()[:8]+".tmp", func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
	if err != nil {
		return err
	}
	return Rename(staged, path)
}

// LoadJSON reads a small JSON file. A missing one leaves value as it is.
func LoadJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return nil
}
