package pgstore

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"

	"github.com/jackc/pgx/v5/pgconn"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Records are encoded here rather than by pgx's CopyFrom, which allows no statement after the COPY and so
// would cost each append another round trip.
const (
	copyStatement = "COPY records (" + recordColumns + ", class, search) FROM STDIN BINARY"
	copyColumns   = 16
	copyHeader    = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"
	copyTrailer   = "\xff\xff"
	copyNull      = "\xff\xff\xff\xff"
	// postgresEpoch is the start of 2000, from which a timestamp counts microseconds.
	postgresEpoch = 946_684_800_000
)

// copyRecords writes rows by COPY, and then runs any further statements. Records were checked at the
// door, so none can fail the others.
func copyRecords(ctx context.Context, conn *pgconn.PgConn, records []backend.Record, gameOf func(backend.GameKey) *backend.Game, then string) error {
	data := append(make(copyData, 0, 64+256*len(records)), copyHeader...)
	for i := range records {
		if err := data.record(&records[i], gameOf(records[i].Game)); err != nil {
			return err
		}
	}
	_, err := conn.CopyFrom(ctx, bytes.NewReader(append(data, copyTrailer...)), copyStatement+";"+then)
	return err
}

// copyData is rows in COPY's binary format: a count of fields, then each field's length and bytes.
type copyData []byte

func (d *copyData) record(r *backend.Record, game *backend.Game) error {
	*d = binary.BigEndian.AppendUint16(*d, copyColumns)
	d.bigint(int64(r.Game))
	d.bigint(r.Seq)
	d.timestamp(r.At)
	d.timestamp(r.SubmittedAt)
	d.bigint(r.Score)
	d.bigint(r.TimeSpent)
	for _, text := range [...]string{r.ID, string(r.Kind), string(r.Source), r.UserID, r.Name, r.Department, r.Region} {
		d.text(text)
	}
	if r.Detail == nil {
		*d = append(*d, copyNull...)
	} else {
		detail, err := json.Marshal(r.Detail)
		if err != nil {
			return err
		}
		d.text(string(detail))
	}
	*d = binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint32(*d, 2), uint16(r.Kind.Class()))
	d.text(ranking.SearchKey(r, game.IsQuiz()))
	return nil
}

func (d *copyData) bigint(n int64) {
	*d = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(*d, 8), uint64(n))
}

func (d *copyData) text(text string) {
	*d = append(binary.BigEndian.AppendUint32(*d, uint32(len(text))), text...)
}

func (d *copyData) timestamp(at backend.Millis) {
	if at == 0 {
		*d = append(*d, copyNull...)
	} else {
		d.bigint((int64(at) - postgresEpoch) * 1000)
	}
}
