// Package journal is the write-ahead file. It keeps each append as one value in a bbolt database,
// whose copy-on-write commits make a torn write or a full disk leave the earlier appends as they were.
package journal

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math"
	"os"
	"runtime/debug"
	"time"

	bolt "go.etcd.io/bbolt"

	"ladder/backend"
	"ladder/backend/lib/batch"
	"ladder/backend/lib/disk"
)

// The bucket's name carries the format's version.
var bucket = []byte("appends/1")

// releaseChunk bounds one deleting transaction, since appends wait behind it.
const releaseChunk = 500

var options = &bolt.Options{Timeout: time.Second, NoFreelistSync: true, FreelistType: bolt.FreelistMapType}

// File is a Journal on disk.
type File struct {
	db      *bolt.DB
	appends *batch.Queue[*write] // lets concurrent appends share their fsyncs
}

type write struct {
	value    []byte
	position uint64
	done     chan error
}

// Open opens a journal, creating it if there is none.
func Open(path string) (*File, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := create(path); err != nil {
			return nil, fmt.Errorf("create %s: %w", path, err)
		}
	}
	db, err := verifyAndOpen(path)
	if errors.Is(err, fs.ErrPermission) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("the journal %s is damaged (%w); restore it from a backup, "+
			"or move it away to go on without the last few seconds of scores", path, err)
	}
	f := &File{db: db}
	f.appends = batch.NewQueue(math.MaxInt, f.commit)
	return f, nil
}

// create builds the file aside, so that a half-made one is never taken for a damaged journal.
func create(path string) error {
	staged := path + ".tmp"
	_ = os.Remove(staged)
	db, err := bolt.Open(staged, 0o600, options)
	if err != nil {
		return err
	}
	err = db.Update(func(tx *bolt.Tx) error {
		_, err := tx.CreateBucket(bucket)
		return err
	})
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	return disk.Rename(staged, path)
}

func verifyAndOpen(path string) (*bolt.DB, error) {
	if err := verify(path); err != nil {
		return nil, err
	}
	return bolt.Open(path, 0o600, options)
}

// verify reads the whole file. On damage bbolt panics or faults, and this turns that into an error.
// Opening the file for writing reads it too, but on a goroutine whose panic nobody can recover.
func verify(path string) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%v", problem)
		}
	}()
	db, err := bolt.Open(path, 0o600, &bolt.Options{Timeout: options.Timeout, ReadOnly: true})
	if err != nil {
		return err
	}
	defer db.Close()
	return db.View(func(tx *bolt.Tx) error {
		if tx.Bucket(bucket) == nil {
			return errors.New("it is of a later format")
		}
		return tx.ForEach(func(_ []byte, values *bolt.Bucket) error {
			return values.ForEach(func(_, _ []byte) error { return nil })
		})
	})
}

// Close waits for the appends that are under way.
func (f *File) Close() error {
	f.appends.Wait()
	return f.db.Close()
}

// Append returns once the records are on disk, with their position.
func (f *File) Append(records []backend.Record) (uint64, error) {
	value, err := json.Marshal(records)
	if err != nil {
		return 0, err
	}
	w := &write{value: value, done: make(chan error, 1)}
	f.appends.Add(w)
	err = <-w.done
	return w.position, err
}

func (f *File) commit(writes []*write) {
	err := f.update("append to", func(tx *bolt.Tx) (err error) {
		appends := tx.Bucket(bucket)
		appends.FillPercent = 1 // keys only grow
		for _, w := range writes {
			w.position, err = appends.NextSequence()
			if err != nil {
				return err
			}
			if err := appends.Put(key(w.position), w.value); err != nil {
				return err
			}
		}
		return nil
	})
	for _, w := range writes {
		w.done <- err
	}
}

// Replay yields each append after a position. It holds no transaction between them, as that would stall appends.
func (f *File) Replay(after uint64) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for position := after; ; {
			var entry Entry
			err := f.db.View(func(tx *bolt.Tx) error {
				k, value := tx.Bucket(bucket).Cursor().Seek(key(position + 1))
				if k == nil {
					return nil
				}
				entry.Position = binary.BigEndian.Uint64(k)
				return json.Unmarshal(value, &entry.Records)
			})
			if err != nil {
				yield(entry, fmt.Errorf("read %s at %d: %w", f.db.Path(), entry.Position, err))
				return
			}
			if entry.Position == 0 || !yield(entry, nil) {
				return
			}
			position = entry.Position
		}
	}
}

// Release drops every append up to and including a position.
func (f *File) Release(upTo uint64) error {
	for more := upTo > 0; more; {
		err := f.update("release appends in", func(tx *bolt.Tx) error {
			cursor := tx.Bucket(bucket).Cursor()
			for range releaseChunk {
				first, _ := cursor.First()
				more = first != nil && binary.BigEndian.Uint64(first) <= upTo
				if !more {
					break
				}
				if err := cursor.Delete(); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// update makes one durable change. If it fails, the error names the action and the file.
func (f *File) update(action string, change func(*bolt.Tx) error) error {
	if err := f.db.Update(change); err != nil {
		return fmt.Errorf("%s %s: %w", action, f.db.Path(), err)
	}
	return nil
}

func key(position uint64) []byte { return binary.BigEndian.AppendUint64(nil, position) }

// Journal is a write-ahead file that holds records until a slower store has them.
type Journal interface {
	// Append returns once the records are on disk, with their position. Positions only grow.
	Append(records []backend.Record) (position uint64, err error)
	// Replay yields each append after a position, oldest first.
	Replay(after uint64) iter.Seq2[Entry, error]
	// Release drops every append up to and including a position.
	Release(upTo uint64) error
	// Pin keeps each head in place of its game's earlier one. It says where the game's records in the
	// journal go on from, and so under which round, freeze and rules they were written.
	Pin(heads []backend.Head) error
	// Pinned returns the latest head that was pinned for each game.
	Pinned() (map[backend.GameKey]backend.Head, error)
}

// Entry is one append to a Journal.
type Entry struct {
	Position uint64
	Records  []backend.Record
}
