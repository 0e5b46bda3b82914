package cli

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestADrainAnswersAConnectionThatABusyServerIsLateToAccept(t *testing.T) {
	t.Parallel()
	listener, err := listen(t.Context(), "127.0.0.1:0")
	require.NoError(t, err)
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", listener.Addr().String())
	require.NoError(t, err)
	defer conn.Close()
	_, err = io.WriteString(conn, "POST / HTTP/1.1\r\nHost: ladder\r\nConnection: close\r\n\r\n")
	require.NoError(t, err)

	d := newDrain(listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusCreated)
	}))
	server := newHTTPServer(d, clientPatience, d.track)
	served := make(chan error, 1)
	time.AfterFunc(2*acceptGrace, func() { served <- server.Serve(joiningListener{d.listener, clientPatience}) })
	d.run(served)

	reply, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	defer reply.Body.Close()
	assert.Equal(t, http.StatusCreated, reply.StatusCode)
}
