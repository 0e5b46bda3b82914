//go:build soak

package operator

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/stages/e2e/stagetest"
)

func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%v: %s", args, output)
	return string(output)
}

// doMainJob imports a sheet and serves it, with nothing beside the program and no configuration file.
func doMainJob(t *testing.T, built string) {
	program, sheet := filepath.Join(t.TempDir(), "ladder"), filepath.Join(t.TempDir(), "results.csv")
	require.NoError(t, os.Rename(built, program))
	require.NoError(t, os.WriteFile(sheet, []byte("姓名,部门,分数,用时\n王芳,技术部,90,40\nOmar,市场部,90,35\n"), 0o600))
	d := stagetest.NewDeployment(t, "v2", settings{"stage": "", "auth.admin_token": ""})
	assert.Contains(t, passes(t, d.BeginProgram(program, "import", sheet).Wait()), "Imported: 2.")

	server := d.BeginProgram(program)
	link := passes(t, d.BeginProgram(program, "link", "--data", server.Await(`ladder link --data "(.+)"\n`)).Wait())
	address, token, _ := strings.Cut(strings.TrimSpace(link), "/admin#token=")
	c := stagetest.ClientOf(t, address, token)
	c.AwaitReady()
	c.Admin().Get(quizAdmin+"/standings").Ranks("1 Omar 90", "2 王芳 90")
	for _, page := range []string{"/", "/projector", "/admin", "/static/player/main.js"} {
		c.Get(page).OK()
	}
	passes(t, server.Interrupt())
}

// release builds one target's archive, and checks its checksum.
func release(t *testing.T, system, arch, extension string) (dist, name string) {
	t.Helper()
	dist, name = t.TempDir(), fmt.Sprintf("ladder-9.9.9-%s-%s", system, arch)
	run(t, root, "env", "DIST="+dist, "VERSION=9.9.9", "TARGETS="+system+"/"+arch, "make", "dist")
	archive := name + extension
	assert.Equal(t, fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(read(t, dist, archive))), archive), read(t, dist, "SHA256SUMS"))
	return dist, name
}

func TestSoakTheArchiveDoesTheMainJob(t *testing.T) {
	dist, name := release(t, runtime.GOOS, runtime.GOARCH, ".tar.gz")
	run(t, dist, "tar", "-xzf", name+".tar.gz")
	for _, file := range []string{"README.md", "CHANGELOG.md", "docs/operations.md", "configs/v6.yaml", "configs/deploy/alerts.yml"} {
		assert.FileExists(t, filepath.Join(dist, name, file))
	}
	assert.Contains(t, read(t, dist, name, "THIRD-PARTY-LICENCES.txt"), "github.com/spf13/cobra")
	program := filepath.Join(dist, name, "ladder")
	assert.Contains(t, run(t, dist, program, "version"), "ladder 9.9.9 ")
	doMainJob(t, program)
}

func TestSoakTheWindowsArchiveIsAZip(t *testing.T) {
	dist, name := release(t, "windows", "amd64", ".zip")
	archive, err := zip.OpenReader(filepath.Join(dist, name+".zip"))
	require.NoError(t, err)
	defer archive.Close()
	for file, start := range map[string]string{"ladder.exe": "MZ", "README.md": "# Ladder"} {
		content, err := fs.ReadFile(archive, name+"/"+file)
		require.NoError(t, err)
		assert.Equal(t, start, string(content[:len(start)]))
	}
}

func TestSoakAFreshCloneDoesTheMainJob(t *testing.T) {
	repository, err := filepath.Abs(root)
	require.NoError(t, err)
	clone := t.TempDir()
	run(t, clone, "git", "clone", "--quiet", "file://"+repository, ".")
	run(t, clone, "make", "build")
	doMainJob(t, filepath.Join(clone, "ladder"))
}
