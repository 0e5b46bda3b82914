package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"ladder/backend/auth"
)

// NamedKeys returns every key, revoked or not.
func (s *Store) NamedKeys(ctx context.Context) ([]auth.NamedKey, error) {
	scan := func(row pgx.CollectableRow) (key auth.NamedKey, err error) {
		err = row.Scan(&key, &key.Revoked)
		return key, err
	}
	return selectAll(ctx, s, callTimeout, scan, "SELECT document, revoked FROM api_keys")
}

// NamedKeysVersion is a digest and not a count, so that it also changes when the database goes back.
func (s *Store) NamedKeysVersion(ctx context.Context) (string, error) {
	return selectOne(ctx, s, callTimeout, pgx.RowTo[string],
		"SELECT coalesce(sum(hashtextextended(id, revoked::int)), 0)::text FROM api_keys")
}

// SaveNamedKeys adds the keys that the database lacks, and revokes those that are revoked.
func (s *Store) SaveNamedKeys(ctx context.Context, keys []auth.NamedKey) error {
	var batch pgx.Batch
	for _, key := range keys {
		batch.Queue("INSERT INTO api_keys AS k VALUES ($1, $2, $3) ON CONFLICT (id) DO UPDATE SET revoked = k.revoked OR $3",
			key.ID, key, key.Revoked)
	}
	return s.execBatch(ctx, callTimeout, &batch)
}
