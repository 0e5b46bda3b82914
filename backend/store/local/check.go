package local

import (
	"context"
	"os"
	"path/filepath"
)

// CheckRedis fails as StartRedis would if the program is missing.
func CheckRedis() error {
	_, err := findRedis()
	return err
}

// CheckPostgres fails as StartPostgres would if no installed version can open dir's database.
func CheckPostgres(ctx context.Context, dir string) error {
	_, err := findPostgres(ctx, postgresDirs(), clusterIn(dir))
	return err
}

// HasPostgres reports whether dir holds a private database.
func HasPostgres(dir string) bool {
	_, err := os.Stat(clusterIn(dir))
	return err == nil
}

func clusterIn(dir string) string { return filepath.Join(dir, "postgres", clusterDir) }
