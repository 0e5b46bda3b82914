package files

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/lib/packed"
	"ladder/backend/ranking"
)

// ByPlayer yields a stretch of the log, one player's records after another's.
func (l *Log) ByPlayer(_ context.Context, game backend.GameKey, after, upTo int64) iter.Seq2[*backend.Record, error] {
	return func(yield func(*backend.Record, error) bool) {
		all := l.candidates(backend.Selection{Game: game, After: after, UpTo: upTo})
		isYielded := make([]bool, all.count)
		own := backend.Selection{Game: game, After: all.after, UpTo: all.after + int64(all.count), Users: make([]string, 1)}
		for first := range all.count {
			if isYielded[first] {
				continue
			}
			own.Users[0] = all.records.labelAt(int(all.after) + first).userID
			history := l.candidates(own)
			for i := range history.count {
				record := history.at(i)
				isYielded[record.Seq-1-all.after] = true
				if !yield(&record, nil) {
					return
				}
			}
		}
	}
}

// runPlayers is how many players are sorted in memory. They take about 10 MB.
const runPlayers = 20_000

// Sort yields players by their entries in a period, best first. If there are many, it sorts them a run at a time
// into a temporary file, and merges the runs.
func (l *Log) Sort(_ context.Context, game *backend.Game, period calendar.Period, players iter.Seq2[*backend.Player, error]) iter.Seq2[*backend.Player, error] {
	return func(yield func(*backend.Player, error) bool) {
		s := sorter{game: game, period: period, dir: filepath.Dir(l.saver.scores.path)}
		defer s.close()
		if err := s.sort(players, func(player *backend.Player) bool { return yield(player, nil) }); err != nil {
			yield(nil, err)
		}
	}
}

type sorter struct {
	game   *backend.Game
	period calendar.Period
	dir    string

	file *os.File // nil until a run is written
	size int64
	runs []run // that have players left, by the key of their first
}

// run is some players in order.
type run struct {
	next  func() (*backend.Player, error) // returns nil after the last
	first *backend.Player
	key   backend.Key
}

func (s *sorter) sort(players iter.Seq2[*backend.Player, error], yield func(*backend.Player) bool) error {
	var some []*backend.Player
	for player, err := range players {
		if err != nil {
			return err
		}
		some = append(some, player)
		if len(some) < runPlayers {
			continue
		}
		sorted := ranking.Sort(s.game, s.period, some)
		stored, err := s.write(sorted)
		if err != nil { // a full disk is just when an organiser wants a copy
			stored = runOf(slices.Clone(sorted))
		}
		if err := s.advance(stored); err != nil {
			return err
		}
		some = some[:0]
	}
	err := s.advance(runOf(ranking.Sort(s.game, s.period, some)))
	for err == nil && len(s.runs) > 0 && yield(s.runs[0].first) {
		best := s.runs[0]
		s.runs = slices.Delete(s.runs, 0, 1)
		err = s.advance(best)
	}
	return err
}

// advance takes a run's next player, and gives the run its place among the others, unless it has ended.
func (s *sorter) advance(r run) (err error) {
	if r.first, err = r.next(); err != nil {
		return backend.ErrStorage.Because(fmt.Errorf("read a sorted run: %w", err))
	}
	if r.first == nil {
		return nil
	}
	r.key = ranking.KeyOf(s.game.Order, r.first.UserID, r.first.Entry(s.period))
	place, _ := slices.BinarySearchFunc(s.runs, r, func(a, b run) int { return ranking.Compare(s.game.Order, a.key, b.key) })
	s.runs = slices.Insert(s.runs, place, r)
	return nil
}

func runOf(players []*backend.Player) run {
	return run{next: func() (first *backend.Player, _ error) {
		if len(players) > 0 {
			first, players = players[0], players[1:]
		}
		return first, nil
	}}
}

// write adds players to the file, and returns the run that reads them back.
func (s *sorter) write(players []*backend.Player) (_ run, err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.dir, "sorting-*.tmp"); err != nil {
			return run{}, err
		}
		_ = os.Remove(s.file.Name()) // so that not even a crash leaves it behind. Windows refuses, until it is closed.
	}
	var content, item []byte
	for _, player := range players {
		item = packed.AppendPlayer(packed.AppendText(item[:0], player.UserID), player)
		content = packed.AppendText(content, item)
	}
	if _, err := s.file.WriteAt(content, s.size); err != nil {
		return run{}, errors.Join(err, s.file.Truncate(s.size)) // which gives the journal its room back
	}
	stored := bufio.NewReader(io.NewSectionReader(s.file, s.size, int64(len(content))))
	s.size += int64(len(content))
	left := len(players)
	return run{next: func() (*backend.Player, error) {
		if left == 0 {
			return nil, nil
		}
		left--
		return readPlayer(stored)
	}}, nil
}

func readPlayer(from *bufio.Reader) (*backend.Player, error) {
	length, err := binary.ReadVarint(from)
	if err != nil {
		return nil, err
	}
	content := make([]byte, length)
	if _, err := io.ReadFull(from, content); err != nil {
		return nil, err
	}
	item := packed.Reader(content)
	return item.Player(item.Text()), nil
}

func (s *sorter) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
