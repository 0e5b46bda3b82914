package files

import (
	"bufio"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"ladder/backend/lib/disk"
)

// fingerprint identifies a file's bytes. It is an io.Writer that takes them in.
type fingerprint struct {
	size int64
	sum  uint32
}

func (f *fingerprint) Write(p []byte) (int, error) {
	f.size += int64(len(p))
	f.sum = crc32.Update(f.sum, crc32.IEEETable, p)
	return len(p), nil
}

// contents is what one version of a file holds.
type contents struct {
	records records
	head    int64
	seen    fingerprint
}

func readFile(path string, parse func(io.Reader) (contents, error)) (contents, error) {
	file, err := os.Open(path)
	if err != nil {
		return contents{}, err
	}
	defer file.Close()
	var seen fingerprint
	read, err := parse(bufio.NewReaderSize(io.TeeReader(file, &seen), 256<<10))
	read.seen = seen
	return read, err
}

// backedFile is a file with a .bak. Only a version that is known to be good ever becomes the .bak.
type backedFile struct {
	path string
	good fingerprint // of the version that we last read or wrote; zero if there is none

	// The journal's positions that the two versions are known to cover.
	covers, backupCovers uint64
}

// intact reports whether the file still is what we last read or wrote.
func (f *backedFile) intact() bool {
	file, err := os.Open(f.path)
	if err != nil {
		return false
	}
	defer file.Close()
	var seen fingerprint
	_, err = io.Copy(&seen, file)
	return err == nil && seen == f.good && seen.size > 0
}

// looksIntact is a cheap guess at intact.
func (f *backedFile) looksIntact() bool {
	info, err := os.Stat(f.path)
	return err == nil && info.Size() == f.good.size
}

// replace writes the version that covers a position in the journal. write is told whether the present
// version is intact, and so may be copied from.
func (f *backedFile) replace(position uint64, write func(w io.Writer, intact bool) error) error {
	intact := f.intact()
	var seen fingerprint
	staged, err := disk.Stage(f.path, func(w io.Writer) error { return write(io.MultiWriter(w, &seen), intact) })
	if err != nil {
		return err
	}
	if intact {
		err = f.backUp()
	} else {
		err = setAside(f.path)
	}
	if err != nil {
		return err
	}
	if err := disk.Rename(staged, f.path); err != nil {
		return err
	}
	f.good = seen
	f.covers = position
	return nil
}

// backUp goes through a hard link where it can, so that the file itself is never absent.
func (f *backedFile) backUp() error {
	from := f.path + backupEnd + ".tmp"
	_ = os.Remove(from)
	if os.Link(f.path, from) != nil {
		from = f.path
	}
	if err := disk.Rename(from, f.path+backupEnd); err != nil {
		return err
	}
	f.backupCovers = f.covers
	return nil
}

// setAside keeps a damaged file, if there is one, under another name.
func setAside(path string) error {
	aside := asidePath(path)
	err := os.Rename(path, aside)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		slog.Warn("set a damaged file aside", "file", aside)
	}
	return err
}

func asidePath(path string) string {
	return path + ".damaged-" + time.Now().Format("20060102-150405.000")
}
