package local

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// FindPgRestore returns the path of PostgreSQL's pg_restore.
func FindPgRestore() (string, error) {
	for _, dir := range postgresDirs() {
		if program, err := exec.LookPath(filepath.Join(dir, "pg_restore")); err == nil && filepath.IsAbs(program) {
			return program, nil
		}
	}
	return "", fmt.Errorf("pg_restore is not installed: run `%s`", installCommand("postgresql-client", "postgresql@17"))
}

// ReplacePostgres gives dir a new private cluster, which fill loads through its URL. The old cluster is
// renamed by adding suffix, and its path is returned; that is empty if there was none. Until fill has
// succeeded, the old one is not touched.
func ReplacePostgres(ctx context.Context, dir, suffix string, fill func(url string) error) (setAside string, err error) {
	h, err := openHome(dir, "postgres")
	if err != nil {
		return "", err
	}
	claim, err := h.claim()
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, unlock(claim)) }()
	if err := h.awaitVacant(ctx); err != nil {
		return "", err
	}

	draft := h.file("restoring")
	defer func() { err = errors.Join(err, os.RemoveAll(draft)) }()
	filled, err := fillCluster(ctx, draft, fill)
	if err != nil {
		return "", err
	}
	cluster := h.file(clusterDir)
	setAside = cluster + suffix
	if err := os.Rename(cluster, setAside); errors.Is(err, fs.ErrNotExist) {
		setAside = ""
	} else if err != nil {
		return "", fmt.Errorf("set the old cluster aside: %w", err)
	}
	if err := installCluster(filled, cluster); err != nil {
		return setAside, fmt.Errorf("move the new cluster into place: %w", err)
	}
	return setAside, nil
}

// fillCluster makes a cluster under dir, in place of any that an interrupted run left, and returns its path.
func fillCluster(ctx context.Context, dir string, fill func(url string) error) (string, error) {
	h, err := openHome(dir, "postgres")
	if err != nil {
		return "", err
	}
	if err := h.awaitVacant(ctx); err != nil {
		return "", err
	}
	if err := os.RemoveAll(h.file(clusterDir)); err != nil {
		return "", err
	}
	service, err := StartPostgres(ctx, dir)
	if err != nil {
		return "", err
	}
	err = fill(service.URL())
	return h.file(clusterDir), errors.Join(err, service.Stop())
}
