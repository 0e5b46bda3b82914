//go:build !linux

package cli

import "net"

// emptyBacklog needs a socket filter, which only Linux has. Elsewhere, a connection that is made
// in the instant that the listener closes is reset.
func emptyBacklog(*net.TCPListener) {}
