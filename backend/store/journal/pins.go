package journal

import (
	"encoding/json"
	"fmt"

	bolt "go.etcd.io/bbolt"

	"ladder/backend"
)

// pinsBucket has one value for each game. It is made by the first pin, so a journal may lack it.
var pinsBucket = []byte("pins/1")

// pin is the stored form of a head.
type pin struct {
	Game    *backend.Game  `json:"state"`
	Seq     int64          `json:"seq"`
	At      backend.Millis `json:"at"`
	Scores  int64          `json:"scores"`
	Volume  int64          `json:"volume"`
	Charged backend.Charge `json:"charged,omitzero"`
}

// Pin keeps each head in place of its game's earlier one.
func (f *File) Pin(heads []backend.Head) error {
	return f.update("pin heads in", func(tx *bolt.Tx) error {
		pins, err := tx.CreateBucketIfNotExists(pinsBucket)
		if err != nil {
			return err
		}
		for _, head := range heads {
			value, err := json.Marshal(pin{Game: head.Game, Seq: head.Seq, At: head.At, Scores: head.Scores, Volume: head.Volume, Charged: head.Charged})
			if err != nil {
				return err
			}
			if err := pins.Put(key(uint64(head.Game.Key)), value); err != nil {
				return err
			}
		}
		return nil
	})
}

// Pinned returns the latest head that was pinned for each game.
func (f *File) Pinned() (map[backend.GameKey]backend.Head, error) {
	heads := map[backend.GameKey]backend.Head{}
	err := f.db.View(func(tx *bolt.Tx) error {
		pins := tx.Bucket(pinsBucket)
		if pins == nil {
			return nil
		}
		return pins.ForEach(func(_, value []byte) error {
			var p pin
			if err := json.Unmarshal(value, &p); err != nil {
				return err
			}
			heads[p.Game.Key] = backend.Head{Game: p.Game, Seq: p.Seq, At: p.At, Scores: p.Scores, Volume: p.Volume, Charged: p.Charged}
			return nil
		})
	})
	if err != nil {
		return nil, fmt.Errorf("read the heads in %s: %w", f.db.Path(), err)
	}
	return heads, nil
}
