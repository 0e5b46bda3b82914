// Package check looks at everything that a start depends on, and changes none of it.
package check

import (
	"context"
	"errors"
	"fmt"
	"io"

	"ladder/backend"
	"ladder/backend/live"
	"ladder/configs"
	"ladder/stages"
	"ladder/stages/datadir"
)

type checker struct {
	config  configs.Config
	state   datadir.State
	running bool // a server holds the data directory
	out     io.Writer
	failed  bool
}

// Run writes a line for each thing that it has checked, and fails if any of them did.
func Run(ctx context.Context, config configs.Config, out io.Writer) error {
	c := &checker{config: config, running: datadir.InUse(config.Data), out: out}
	c.report("configuration", "stage "+config.Stage, nil)
	if c.has(backend.CanScore) {
		c.server(ctx)
		c.signIn(ctx)
	}
	if c.failed {
		return errors.New("the check failed")
	}
	return nil
}

func (c *checker) has(name backend.Capability) bool { return stages.Has(c.config.Stage, name) }

// report writes the detail if all is well, and otherwise the error.
func (c *checker) report(subject, detail string, err error) {
	if err != nil {
		c.fail(subject, err)
		return
	}
	c.write("ok", subject, detail)
}

// warn is for something that is worth a look, but would not stop a start.
func (c *checker) warn(subject, detail string) { c.write("warn", subject, detail) }

func (c *checker) fail(subject string, err error) {
	c.failed = true
	c.write("FAIL", subject, err.Error())
}

func (c *checker) write(verdict, subject, detail string) {
	fmt.Fprintf(c.out, "%-4s  %-14s %s\n", verdict, subject, detail)
}

func (c *checker) server(ctx context.Context) {
	var err error
	c.state, err = datadir.ReadState(c.config.Data)
	if err != nil {
		c.fail("data", err)
		return
	}
	detail, err := c.files(ctx)
	c.report("data", detail, err)
	if c.has(backend.CanPush) {
		c.fileLimit()
		c.services(ctx)
	}
}

func (c *checker) files(ctx context.Context) (string, error) {
	dir := c.config.Data
	if c.running {
		return "a running Ladder holds " + dir + ", and checked it when it started", nil
	}
	if c.state.Database != "" {
		return "the scores of " + dir + " are in PostgreSQL", c.state.CheckPostgresURL(c.config)
	}
	if err := c.state.CheckDefaultStage(ctx, c.config); err != nil {
		return "", err
	}
	log, err := datadir.InspectFiles(dir)
	if err != nil {
		return "", err
	}
	heads, _ := log.Heads(ctx) // which are in memory
	if len(heads) == 0 && c.state.Stage != "" {
		return "", fmt.Errorf("the contest that %s has held is gone; restore the directory from a backup, or start afresh with a new --data directory", dir)
	}
	if len(heads) == 0 {
		return "none yet in " + dir, nil
	}
	detail := fmt.Sprintf("%d scores in %s, none missing", heads[0].Scores, dir)
	if log.NeedsRepair() {
		detail += "; a damaged or deleted file will be restored from its backup at the next start"
	}
	return detail, nil
}

func (c *checker) fileLimit() {
	const subject, fix = "file limit", "raise ulimit -n, or LimitNOFILE under systemd"
	room := live.Capacity()
	detail := fmt.Sprintf("room for about %d streams", room)
	switch wanted := c.config.Live.MaxConnections; {
	case wanted > room:
		c.fail(subject, fmt.Errorf("live.max_connections is %d, but there is %s; %s", wanted, detail, fix))
	case wanted == 0 && room < stages.StreamsPerInstance:
		c.warn(subject, detail+"; for more, "+fix)
	default:
		c.report(subject, detail, nil)
	}
}
