package files

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"

	"ladder/backend"
)

// Checksums expose a value that was edited by hand, which would otherwise become part of the log. They
// cover what a file says and not its spacing. A file that has none is taken as it is.

var errEdited = errors.New("it has been edited; to change scores, use the console or `ladder import`")

// verify compares a stored checksum, which may be absent, with the one of what was read.
func verify(stored *uint32, actual uint32) error {
	if stored != nil && *stored != actual {
		return errEdited
	}
	return nil
}

// scoreChecksum is part of the stored format: its fields and their order must not change.
func scoreChecksum(r *backend.Record) uint32 {
	data := make([]byte, 0, 256)
	for _, number := range [...]int64{r.Seq, r.Score, r.TimeSpent, int64(r.SubmittedAt), int64(r.At)} {
		data = binary.AppendVarint(data, number)
	}
	for _, text := range [...]string{r.ID, r.UserID, r.Name, r.Department, r.Region, string(r.Source), r.Details().Metadata} {
		data = append(append(data, text...), 0)
	}
	return crc32.ChecksumIEEE(data)
}

func factsChecksum(facts json.RawMessage) uint32 {
	var compact bytes.Buffer
	_ = json.Compact(&compact, facts) // it has been parsed already
	return crc32.ChecksumIEEE(compact.Bytes())
}
