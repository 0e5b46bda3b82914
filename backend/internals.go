package backend

import (
	"context"
	"time"
)

// Inspector shows the running stage's stores to someone who is learning how they work.
type Inspector interface {
	Internals(ctx context.Context) Internals
}

// Internals describes one instance's stores. One that the stage does not have is nil.
type Internals struct {
	// Submissions and Appends count from this instance's start.
	Submissions int64         `json:"submissions"`
	Appends     int64         `json:"appends"`
	Log         *LogInfo      `json:"log"` // nil while it cannot be read
	Files       []FileInfo    `json:"files"`
	Postgres    *PostgresInfo `json:"postgres"`
	Redis       *RedisInfo    `json:"redis"`
}

// LogInfo sums up all games' logs.
type LogInfo struct {
	Games   int   `json:"games"`
	Records int64 `json:"records"`
	Scores  int64 `json:"scores"`
}

// FileInfo describes a file in the data directory.
type FileInfo struct {
	Name       string    `json:"name"`
	Bytes      int64     `json:"bytes"`
	ModifiedAt time.Time `json:"modified_at"`
}

// PostgresInfo describes the database.
type PostgresInfo struct {
	Up        bool  `json:"up"`
	Bytes     int64 `json:"bytes"`
	Records   int64 `json:"records"`
	Backlog   int64 `json:"backlog"` // records that wait in the journal
	Periods   int64 `json:"periods"` // finished ones that have their tables
	Instances int64 `json:"instances"`
}

// RedisInfo describes the main Redis, with some of its keys.
type RedisInfo struct {
	Up bool `json:"up"`
	ServerInfo
	Sample []KeyInfo `json:"sample"`
}

// KeyInfo describes one key.
type KeyInfo struct {
	Key  string `json:"key"`
	Type string `json:"type"`
	Size int64  `json:"size"`
	TTL  int64  `json:"ttl_seconds,omitempty"`
}
