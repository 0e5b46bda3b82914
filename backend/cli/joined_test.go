package cli

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAReplyOfAnyLengthArrivesWhole(t *testing.T) {
	body := bytes.Repeat([]byte("0123456789"), 1000)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		length, _ := strconv.Atoi(r.URL.RawQuery)
		w.Header().Set("Content-Length", r.URL.RawQuery)
		_, _ = w.Write(body[:length])
	}))
	server.Listener, server.Config.ConnState = joiningListener{server.Listener.(*net.TCPListener), clientPatience}, finishReply
	server.Start()
	defer server.Close()
	client := server.Client()
	client.Timeout = time.Minute

	// With the headers, one of each run of lengths fills the buffer exactly, once or twice.
	for _, end := range []int{httpBufferSize, 2 * httpBufferSize} {
		for length := end - 200; length <= end+1; length++ {
			for _, closing := range []bool{false, true} {
				request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, fmt.Sprint(server.URL, "?", length), nil)
				require.NoError(t, err)
				request.Close = closing
				response, err := client.Do(request)
				require.NoError(t, err)
				got, err := io.ReadAll(response.Body)
				require.NoError(t, err)
				require.NoError(t, response.Body.Close())
				require.Equal(t, body[:length], got)
			}
		}
	}
}
