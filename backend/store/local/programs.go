package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
)

// postgresPlaces are where packages keep PostgreSQL off the PATH.
var postgresPlaces = []string{
	"/usr/lib/postgresql/*/bin",
	"/opt/homebrew/opt/postgresql*/bin",
	"/usr/local/opt/postgresql*/bin",
	"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
}

var firstNumber = regexp.MustCompile(`\d+`)

func findRedis() (string, error) {
	program, err := exec.LookPath("redis-server")
	if err != nil {
		return "", fmt.Errorf("redis-server is not on the PATH: run `%s`, or set redis.url",
			installCommand("redis-server", "redis"))
	}
	return program, nil
}

// postgresDirs lists where to look: the PATH, then the packages' places, newest version first.
func postgresDirs() []string {
	var packaged []string
	for _, place := range postgresPlaces {
		dirs, _ := filepath.Glob(place) // fails only on a malformed pattern
		packaged = append(packaged, dirs...)
	}
	slices.SortStableFunc(packaged, func(a, b string) int { return cmp.Compare(majorIn(b), majorIn(a)) })
	return append(filepath.SplitList(os.Getenv("PATH")), packaged...)
}

// findPostgres returns the first complete installation in dirs that can open the cluster.
// Any version will do for a cluster that does not exist yet.
func findPostgres(ctx context.Context, dirs []string, cluster string) (string, error) {
	madeBy, err := os.ReadFile(filepath.Join(cluster, "PG_VERSION"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("read private postgres as the user who made it: %w", err)
	}
	wanted := majorIn(string(madeBy))
	for _, dir := range dirs {
		binDir, major := postgresIn(ctx, dir)
		if major != 0 && (wanted == 0 || major == wanted) {
			return binDir, nil
		}
	}
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case wanted == 0:
		return "", fmt.Errorf("PostgreSQL's server is not installed: run `%s`, or set postgres.url",
			installCommand("postgresql", "postgresql@17"))
	}
	return "", fmt.Errorf("%s was made by PostgreSQL %d, which is not installed: run `%s`, or convert it with pg_upgrade",
		cluster, wanted, installCommand(fmt.Sprint("postgresql-", wanted), fmt.Sprint("postgresql@", wanted)))
}

// postgresIn follows dir's postgres to its installation. The major version is 0 unless that has
// both a working server and initdb.
func postgresIn(ctx context.Context, dir string) (binDir string, major int) {
	program, err := filepath.EvalSymlinks(filepath.Join(dir, "postgres"))
	if err != nil || !filepath.IsAbs(program) {
		return "", 0
	}
	binDir = filepath.Dir(program)
	if _, err := exec.LookPath(filepath.Join(binDir, "initdb")); err != nil {
		return "", 0
	}
	version, err := exec.CommandContext(ctx, filepath.Join(binDir, "postgres"), "--version").Output()
	if err != nil {
		return "", 0
	}
	return binDir, majorIn(string(version))
}

// majorIn reads the major version out of a path or a version string, or returns 0.
func majorIn(text string) int {
	major, _ := strconv.Atoi(firstNumber.FindString(text))
	return major
}

func installCommand(aptPackage, brewFormula string) string {
	if runtime.GOOS == "darwin" {
		return "brew install " + brewFormula
	}
	return "sudo apt-get install " + aptPackage
}

// CheckRedis fails as StartRedis would if the program is missing.
func CheckRedis() error {
	_, err := findRedis()
	return err
}

// CheckPostgres fails as StartPostgres would if no installed version can open dir's database.
func CheckPostgres(ctx context.Context, dir string) error {
	_, err := findPostgres(ctx, postgresDirs(), clusterIn(dir))
	return err
}
