//go:build !linux

package cli

import "net"

// holdOffConnections needs a socket filter, which only Linux has. Elsewhere, a connection that is made
// in the instant that the listener closes is reset.
func holdOffConnections(*net.TCPListener) bool { return false }
