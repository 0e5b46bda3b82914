package local

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"path/filepath"
)

// StartRedis runs redis-server with its files in dir/redis, and returns once it answers.
// It never evicts and saves nothing by itself, but loads the dump.rdb that a SAVE left there.
// ctx bounds the start, not the server's life.
func StartRedis(ctx context.Context, dir string) (*Service, error) {
	h, err := openHome(dir, "redis")
	if err != nil {
		return nil, err
	}
	program, err := findRedis()
	if err != nil {
		return nil, err
	}
	return start(ctx, redisServer{program: program}, h, nil)
}

type redisServer struct{ program string }

func (r redisServer) prepare(_ context.Context, h *home, socketDir string) (command, error) {
	return command{program: r.program, workDir: h.path, args: []string{
		"--port", "0",
		"--unixsocket", r.socket(socketDir),
		"--unixsocketperm", "700",
		"--save", "",
		"--appendonly", "no",
		"--maxmemory-policy", "noeviction",
	}}, nil
}

func (redisServer) socket(socketDir string) string {
	return filepath.Join(socketDir, "redis.sock")
}

func (r redisServer) url(socketDir string) string {
	return "unix://" + r.socket(socketDir)
}

func (redisServer) greet(conn net.Conn) error {
	if _, err := io.WriteString(conn, "PING\r\n"); err != nil {
		return err
	}
	reply, err := bufio.NewReader(conn).ReadString('\n')
	if err == nil && reply != "+PONG\r\n" {
		return fmt.Errorf("not ready: %s", reply)
	}
	return err
}
