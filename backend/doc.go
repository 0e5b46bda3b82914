// Package backend holds Ladder's vocabulary: the domain types, the errors, the capabilities that the
// HTTP layer serves, and the storage interfaces behind them.
//
// Each game has one ordered Log, which is the truth. Ranks follow it with a cursor.
package backend
