package cli

import (
	"net"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// acceptGrace is how long a handshake that is under way gets to finish, and how often the backlog is counted.
const acceptGrace = 200 * time.Millisecond

// emptyBacklog stops new connections, and waits until the server has accepted those that the system has
// already taken. Closing the listener would reset them, with their requests.
func emptyBacklog(listener *net.TCPListener) {
	socket, err := listener.SyscallConn()
	if err != nil || !holdOffConnections(socket) {
		return
	}
	for deadline := time.Now().Add(shutdownGrace); time.Now().Before(deadline); {
		time.Sleep(acceptGrace)
		if backlog(socket) == 0 {
			return
		}
	}
}

// backlog counts the connections that wait to be accepted. It is 0 if the system does not tell.
func backlog(socket syscall.RawConn) (waiting uint32) {
	_ = socket.Control(func(fd uintptr) { // which fails only once the listener is closed
		if info, err := unix.GetsockoptTCPInfo(int(fd), unix.IPPROTO_TCP, unix.TCP_INFO); err == nil {
			waiting = info.Unacked // where Linux puts a listener's count
		}
	})
	return waiting
}

// holdOffConnections has the system ignore attempts to connect, and reports whether it does. One that is
// ignored is tried again a second later, and is then refused before anything has been sent.
func holdOffConnections(socket syscall.RawConn) (held bool) {
	const flagsOffset, syn = 13, 0x02 // in a TCP header
	dropSYN := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_B | unix.BPF_ABS, K: flagsOffset},
		{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: syn, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: 0},
		{Code: unix.BPF_RET | unix.BPF_K, K: ^uint32(0)},
	}
	_ = socket.Control(func(fd uintptr) { // which fails only once the listener is closed
		program := unix.SockFprog{Len: uint16(len(dropSYN)), Filter: &dropSYN[0]}
		held = unix.SetsockoptSockFprog(int(fd), unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, &program) == nil
	})
	return held
}
