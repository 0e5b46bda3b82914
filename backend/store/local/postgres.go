package local

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"ladder/backend/lib/disk"
)

const (
	clusterDir = "data"

	postgresRole     = "ladder"
	postgresDatabase = "postgres"
	postgresPort     = "5432" // only names the socket
)

// StartPostgres runs PostgreSQL with its files in dir/postgres, creating them the first time,
// and returns once it answers. Under root it runs as another user, and dir may stay closed to
// that user. ctx bounds the start, not the server's life.
func StartPostgres(ctx context.Context, dir string) (*Service, error) {
	h, err := openHome(dir, "postgres")
	if err != nil {
		return nil, err
	}
	cluster := h.file(clusterDir)
	binDir, err := findPostgres(ctx, postgresDirs(), cluster)
	if err != nil {
		return nil, err
	}
	runAs, err := postgresAccount(cluster)
	if err != nil {
		return nil, err
	}
	return start(ctx, postgresServer{binDir: binDir, user: runAs}, h, runAs)
}

// HasPostgres reports whether dir holds a private database.
func HasPostgres(dir string) bool {
	_, err := os.Stat(clusterIn(dir))
	return err == nil
}

func clusterIn(dir string) string { return filepath.Join(dir, "postgres", clusterDir) }

// postgresAccount picks who runs PostgreSQL, which refuses to be root.
func postgresAccount(cluster string) (*account, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	if runtime.GOOS != "linux" {
		return nil, errors.New("PostgreSQL refuses to run as root: run Ladder as an ordinary user, or set postgres.url")
	}
	if info, err := os.Stat(cluster); err == nil {
		if owner := ownerOf(info); owner.uid != 0 {
			return &owner, nil
		}
	}
	named, err := user.Lookup("postgres")
	if err != nil {
		return nil, fmt.Errorf("PostgreSQL refuses to run as root: give it an account with "+
			"`useradd --system postgres`, or run Ladder as an ordinary user: %w", err)
	}
	uid, uidErr := strconv.Atoi(named.Uid)
	gid, gidErr := strconv.Atoi(named.Gid)
	return &account{uid: uid, gid: gid}, errors.Join(uidErr, gidErr)
}

type postgresServer struct {
	binDir string
	user   *account
}

func (p postgresServer) prepare(ctx context.Context, h *home, socketDir string) (command, error) {
	cluster := h.file(clusterDir)
	info, err := os.Stat(cluster)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = p.createCluster(ctx, h, cluster)
	case err == nil:
		err = errors.Join(p.adopt(cluster, info), removeStalePidFile(cluster))
	}
	args := []string{
		"-k", socketDir,
		"-p", postgresPort,
		"-c", "listen_addresses=",
		"-c", "unix_socket_permissions=0700",
		"-c", "fsync=on",
	}
	if runtime.GOOS == "darwin" {
		// There a plain fsync leaves the data in the drive's cache, which a power cut empties.
		args = append(args, "-c", "wal_sync_method=fsync_writethrough")
	}
	return p.command("postgres", cluster, args...), err
}

// command runs one of PostgreSQL's programs on a cluster. Another user reaches the cluster
// through an inherited descriptor, which grants nothing else and skips the directories above it.
func (p postgresServer) command(program, cluster string, args ...string) command {
	c := command{program: filepath.Join(p.binDir, program), workDir: "/", user: p.user, abortSignals: immediateShutdown}
	if p.user != nil {
		c.sharedDir = cluster
		cluster = sharedDirPath
	}
	c.args = append([]string{"-D", cluster}, args...)
	return c
}

// createCluster builds under another name, so that a cluster which exists is complete.
func (p postgresServer) createCluster(ctx context.Context, h *home, cluster string) error {
	draft := cluster + ".new"
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	if err := os.Mkdir(draft, 0o700); err != nil {
		return err
	}
	if err := p.user.take(draft); err != nil {
		return err
	}
	initdb := p.command("initdb", draft,
		"--username", postgresRole, "--encoding", "UTF8", "--locale", "C",
		"--auth-local", "trust", "--auth-host", "reject")
	if err := runToEnd(ctx, h, initdb); err != nil {
		return err
	}
	return installCluster(draft, cluster)
}

// installCluster moves a finished cluster into its home, durably. If a power cut undid the move, the next
// start would discard the cluster as unfinished.
func installCluster(draft, cluster string) error {
	if err := disk.Rename(draft, cluster); err != nil {
		return err
	}
	homePath := filepath.Dir(cluster)
	return disk.SyncDir(filepath.Dir(homePath))
}

// adopt gives a cluster that was copied, as from a backup, the owner and mode PostgreSQL demands.
func (p postgresServer) adopt(cluster string, info fs.FileInfo) error {
	if err := os.Chmod(cluster, 0o700); err != nil {
		return err
	}
	if p.user == nil || ownerOf(info).uid == p.user.uid {
		return nil
	}
	err := fs.WalkDir(os.DirFS(cluster), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		return p.user.take(filepath.Join(cluster, name))
	})
	if err != nil {
		return err
	}
	return os.Chown(cluster, p.user.uid, p.user.gid) // last, so that an interrupted walk is repeated
}

// removeStalePidFile clears what a crash left in a vacant home: PostgreSQL would refuse to start
// if the id had since gone to another process. The file of a server that someone started by hand,
// with a socket elsewhere, is left for PostgreSQL to judge.
func removeStalePidFile(cluster string) error {
	const socketLine, addressLine = 4, 5
	path := filepath.Join(cluster, "postmaster.pid")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	lines := strings.Split(string(text), "\n")
	if len(lines) > addressLine {
		if listensOn := lines[socketLine] + lines[addressLine]; listensOn != "" && !strings.HasPrefix(listensOn, socketPrefix) {
			return nil
		}
	}
	return os.Remove(path)
}

func (postgresServer) socket(socketDir string) string {
	return filepath.Join(socketDir, ".s.PGSQL."+postgresPort)
}

func (postgresServer) url(socketDir string) string {
	return fmt.Sprintf("postgres://%s@/%s?host=%s&port=%s&sslmode=disable",
		postgresRole, postgresDatabase, socketDir, postgresPort)
}

// greet opens a session and ends it. A server that is still recovering replies with an error
// message instead of an authentication one.
func (postgresServer) greet(conn net.Conn) error {
	const (
		startup       = "\x00\x03\x00\x00user\x00" + postgresRole + "\x00database\x00" + postgresDatabase + "\x00\x00"
		terminate     = "X\x00\x00\x00\x04"
		authenticated = "R"
	)
	request := binary.BigEndian.AppendUint32(nil, uint32(4+len(startup)))
	if _, err := conn.Write(append(request, startup+terminate...)); err != nil {
		return err
	}
	reply, err := io.ReadAll(conn)
	if err == nil && !strings.HasPrefix(string(reply), authenticated) {
		return fmt.Errorf("not ready: %q", reply)
	}
	return err
}
