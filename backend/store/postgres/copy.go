package postgres

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Records are encoded and sent here rather than by pgx's CopyFrom, which allows no statement after the COPY and
// so would cost each append another round trip.
const (
	copyHeader  = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"
	copyTrailer = "\xff\xff"
	copyNull    = "\xff\xff\xff\xff"
	// postgresEpoch is the start of 2000, from which a timestamp counts microseconds.
	postgresEpoch = 946_684_800_000
)

var (
	copyColumns     = "class, search, " + recordColumns
	copyColumnCount = uint16(1 + strings.Count(copyColumns, ","))
)

// copyChunk is how many bytes are sent at a time. Encoding all of a large import beforehand would leave its
// transaction idle for longer than the server allows.
const copyChunk = 64 << 10

// copyRecords writes rows by COPY, and then runs any further statements. Records were validated when they
// were submitted, so none can make the others fail.
func copyRecords(ctx context.Context, conn *pgx.Conn, records []backend.Record, then string) error {
	server := conn.PgConn()
	stop := context.AfterFunc(ctx, func() { _ = server.Conn().Close() }) // which ends a write that hangs
	err := sendCopy(server.Frontend(), records, then)
	if err == nil {
		err = awaitReady(server)
	}
	if isInTime := stop(); !isInTime || err != nil {
		_ = server.Close(ctx) // it may be in the middle of the COPY
	}
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

// sendCopy sends a usual batch in one write, so that the server wakes only once.
func sendCopy(wire *pgproto3.Frontend, records []backend.Record, then string) error {
	wire.SendQuery(&pgproto3.Query{String: "COPY records (" + copyColumns + ") FROM STDIN BINARY;" + then})
	data := append(make(copyData, 0, min(256*len(records), copyChunk)+1024), copyHeader...)
	for i := range records {
		if err := data.record(&records[i]); err != nil {
			return err
		}
		if len(data) < copyChunk {
			continue
		}
		wire.Send(&pgproto3.CopyData{Data: data})
		if err := wire.Flush(); err != nil {
			return err
		}
		data = data[:0]
	}
	wire.Send(&pgproto3.CopyData{Data: append(data, copyTrailer...)})
	wire.Send(&pgproto3.CopyDone{})
	return wire.Flush()
}

// awaitReady reads the replies to a query, up to the first that is an error.
func awaitReady(server *pgconn.PgConn) error {
	for {
		message, err := server.ReceiveMessage(context.Background()) // the caller ends the wait
		if err != nil {
			return err
		}
		switch message := message.(type) {
		case *pgproto3.ErrorResponse:
			return pgconn.ErrorResponseToPgError(message)
		case *pgproto3.ReadyForQuery:
			return nil
		}
	}
}

// copyData is rows in COPY's binary format: a count of fields, then each field's length and bytes.
type copyData []byte

// record adds a row, in the order of copyColumns.
func (d *copyData) record(r *backend.Record) error {
	*d = binary.BigEndian.AppendUint16(*d, copyColumnCount)
	d.smallint(uint16(r.Kind.Class()))
	d.text(ranking.SearchKey(r))
	if r.Detail == nil {
		*d = append(*d, copyNull...)
	} else {
		detail, err := json.Marshal(r.Detail)
		if err != nil {
			return err
		}
		d.text(string(detail))
	}
	d.bigint(int64(r.Game))
	d.bigint(r.Seq)
	d.timestamp(r.At)
	d.timestamp(r.SubmittedAt)
	d.bigint(r.Score)
	d.bigint(r.TimeSpent)
	d.bigint(r.Charge.Players)
	d.bigint(r.Charge.Bytes)
	for _, text := range [...]string{r.ID, string(r.Kind), string(r.Source), r.UserID, r.Name} {
		d.text(text)
	}
	for _, kind := range backend.GroupKinds {
		d.text(r.Group(kind).Name)
	}
	return nil
}

func (d *copyData) smallint(n uint16) {
	*d = binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint32(*d, 2), n)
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
