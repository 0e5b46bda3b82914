package cli

import (
	"net"

	"golang.org/x/sys/unix"
)

// holdOffConnections has the system ignore attempts to connect, and reports whether it does. Closing a
// listener resets the connections in its queue, with their requests; one that is ignored is tried again
// a second later, and is then refused before anything has been sent.
func holdOffConnections(listener *net.TCPListener) (held bool) {
	const flagsOffset, syn = 13, 0x02 // in a TCP header
	dropSYN := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_B | unix.BPF_ABS, K: flagsOffset},
		{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: syn, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: 0},
		{Code: unix.BPF_RET | unix.BPF_K, K: ^uint32(0)},
	}
	socket, err := listener.SyscallConn()
	return err == nil && socket.Control(func(fd uintptr) {
		program := unix.SockFprog{Len: uint16(len(dropSYN)), Filter: &dropSYN[0]}
		held = unix.SetsockoptSockFprog(int(fd), unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, &program) == nil
	}) == nil && held
}
