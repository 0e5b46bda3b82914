package live

import (
	"net"
	"testing"

	"github.com/stretchr/testify/require"
)

type wrappedConn struct {
	net.Conn
	buffer int
}

func (c *wrappedConn) SetWriteBuffer(bytes int) error {
	c.buffer = bytes
	return nil
}

func TestAWrappedConnectionGetsTheSmallSendBuffer(t *testing.T) {
	var conn wrappedConn
	limitSendBuffer(&conn)
	require.Equal(t, sendBuffer, conn.buffer)
}
