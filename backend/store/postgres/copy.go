package postgres

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"io"
	"strings"

	"github.com/jackc/pgx/v5"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Records are encoded here rather than by pgx's CopyFrom, which allows no statement after the COPY and so
// would cost each append another round trip.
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

// copyRecords writes rows by COPY, and then runs any further statements. Records were validated when they
// were submitted, so none can make the others fail.
func copyRecords(ctx context.Context, conn *pgx.Conn, records []backend.Record, then string) error {
	header := append(make(copyData, 0, min(64+256*len(records), 128<<10)), copyHeader...)
	source := &copySource{records: records, unsent: header}
	_, err := conn.PgConn().CopyFrom(ctx, source, "COPY records ("+copyColumns+") FROM STDIN BINARY;"+then)
	return err
}

// copySource encodes records as they are sent. Encoding a large import beforehand would leave its
// transaction idle for longer than the server allows.
type copySource struct {
	records []backend.Record
	unsent  copyData
	ended   bool
}

func (s *copySource) Read(p []byte) (int, error) {
	for len(s.records) > 0 && len(s.unsent) < len(p) {
		if err := s.unsent.record(&s.records[0]); err != nil {
			return 0, err
		}
		s.records = s.records[1:]
	}
	if len(s.records) == 0 && !s.ended {
		s.unsent = append(s.unsent, copyTrailer...)
		s.ended = true
	}
	if len(s.unsent) == 0 {
		return 0, io.EOF
	}
	n := copy(p, s.unsent)
	s.unsent = append(s.unsent[:0], s.unsent[n:]...)
	return n, nil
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
