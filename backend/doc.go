// Package backend holds the core types that every other package shares: a Game, its Log of Records, the
// Ranks that follow the log, and the errors. It does no I/O.
//
// Each game has one ordered Log, which is the truth. Ranks follow it with a cursor.
package backend
