//go:build unix

package live

import (
	"errors"
	"net"
	"syscall"
)

// socket uses a connection's descriptor directly. Go keeps it in non-blocking mode.
type socket struct{ raw syscall.RawConn }

func socketOf(conn net.Conn) *socket {
	if plain, ok := conn.(syscall.Conn); ok {
		if raw, err := plain.SyscallConn(); err == nil {
			return &socket{raw}
		}
	}
	return nil
}

func (s *socket) tryWrite(data []byte) (n int) {
	_ = s.raw.Control(func(fd uintptr) { n, _ = syscall.Write(int(fd), data) })
	return max(n, 0)
}

// hasLeft looks for the end of the peer's input, and discards anything else that it sent.
func (s *socket) hasLeft() bool {
	left := true
	_ = s.raw.Control(func(fd uintptr) {
		var discarded [512]byte
		n, err := syscall.Read(int(fd), discarded[:])
		left = n <= 0 && !errors.Is(err, syscall.EAGAIN) && !errors.Is(err, syscall.EINTR)
	})
	return left
}

// Capacity returns how many streams the limit on open files allows. It leaves a fifth of the limit to
// ordinary requests and the stores.
func Capacity() int {
	limit := syscall.Rlimit{Cur: 1024}
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit)
	files := int(min(limit.Cur, 1<<20))
	return max(files/4, files-max(files/5, 256))
}
