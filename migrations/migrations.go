// Package migrations holds the PostgreSQL schema. Every stage from v3 applies all of it, so that they
// can be swapped for each other.
package migrations

import "embed"

// Files are the numbered migrations, in goose's format.
//
//go:embed *.sql
var Files embed.FS
