//go:build !unix

package live

import "net"

// socket is never made here, so each stream has a goroutine that reads, and another while it writes.
type socket struct{}

func socketOf(net.Conn) *socket { return nil }

func (*socket) tryWrite([]byte) int { return 0 }

func (*socket) hasLeft() bool { return false }

// Capacity returns a bound on streams for a system that has no limit on open files.
func Capacity() int { return 50_000 }
