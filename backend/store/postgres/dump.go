package postgres

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Dump is a backup that pg_dump has made of a Ladder's database.
type Dump struct {
	pgRestore string
	path      string
}

// ladderEntry is a line in the table of contents of every dump of a Ladder's database.
var ladderEntry = regexp.MustCompile(`TABLE DATA \S+ ladder_migrations `)

// OpenDump checks a dump as far as that can be done without loading it. pgRestore is that program's path.
func OpenDump(ctx context.Context, pgRestore, path string) (*Dump, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	d := &Dump{pgRestore: pgRestore, path: path}
	contents, err := d.run(ctx, nil, "--list")
	if err != nil {
		return nil, fmt.Errorf("cannot read %s, which must be made by `pg_dump --format=custom`: %w", path, err)
	}
	if !ladderEntry.Match(contents) {
		return nil, fmt.Errorf("%s is not a dump of a Ladder's database", path)
	}
	return d, nil
}

// Load restores the dump into an empty database, all or nothing.
func (d *Dump) Load(ctx context.Context, databaseURL string) error {
	if err := expectEmpty(ctx, databaseURL); err != nil {
		return err
	}
	address, password, err := splitPassword(databaseURL)
	if err != nil {
		return err
	}
	_, err = d.run(ctx, []string{"PGPASSWORD=" + password},
		"--no-owner", "--no-acl", "--no-comments", "--no-password", "--single-transaction", "--dbname="+address)
	if err != nil {
		return fmt.Errorf("cannot load %s, so nothing was changed: %w", d.path, err)
	}
	return nil
}

func (d *Dump) run(ctx context.Context, environment []string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, d.pgRestore, append(args, "--", d.path)...)
	command.Env = append(os.Environ(), environment...)
	output, err := command.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("%s (%w)", bytes.TrimSpace(failure.Stderr), err)
	}
	return output, err
}

func expectEmpty(ctx context.Context, databaseURL string) error {
	s, err := Connect(ctx, databaseURL)
	if err != nil {
		return err
	}
	defer s.Close()
	hasTables, err := selectOne(ctx, s, longTimeout, pgx.RowTo[bool], "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema())")
	if hasTables {
		return errors.New("the database at postgres.url is not empty, and a restore overwrites nothing; " +
			"create an empty one, and set postgres.url to that")
	}
	return err
}

// splitPassword returns a URL that is fit for a command line, which any user of the machine can read. It
// also drops the parameters that only pgx knows, since PostgreSQL's own programs refuse them.
func splitPassword(databaseURL string) (address, password string, err error) {
	config, configErr := pgconn.ParseConfig(databaseURL)
	parsed, urlErr := url.Parse(databaseURL)
	if configErr != nil || urlErr != nil {
		return "", "", errors.New("postgres.url is not a valid URL") // the errors may quote the password
	}
	parsed.User = url.User(config.User)
	query := parsed.Query()
	query.Del("password")
	query.Del("sslpassword")
	for name := range config.RuntimeParams {
		query.Del(name)
	}
	parsed.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20") // libpq does not read + as a space
	return parsed.String(), config.Password, nil
}
