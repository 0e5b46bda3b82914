package datadir

import (
	"context"
	"fmt"

	"ladder/backend/store/files"
	"ladder/backend/store/postgres"
)

// The audit trail moves with the quiz. Its entries have ids, so a move that was interrupted can be made again.

// moveTrailToDatabase empties the file, which holds either the trail of v2 or what an earlier run had not
// yet forwarded. It is for a directory that is on record as using the database.
func (d *Dir) moveTrailToDatabase(ctx context.Context, db *postgres.Store) error {
	file, err := files.OpenTrail(d.config.Data)
	if err == nil {
		err = file.MoveTo(ctx, postgres.Trail{Store: db})
	}
	if err != nil {
		return fmt.Errorf("take the audit trail into PostgreSQL: %w", err)
	}
	return nil
}

// moveTrailToFile brings the entries of every game, and leaves them in the database too.
func (d *Dir) moveTrailToFile(ctx context.Context, db *postgres.Store) error {
	if err := d.moveTrailToDatabase(ctx, db); err != nil {
		return err
	}
	file, err := files.OpenTrail(d.config.Data)
	if err == nil {
		err = file.CopyFrom(ctx, postgres.Trail{Store: db})
	}
	if err != nil {
		return fmt.Errorf("bring the audit trail back from PostgreSQL: %w", err)
	}
	return nil
}
