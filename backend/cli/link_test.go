package cli_test

import (
	"bufio"
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func TestATerminalIsShownTheLinksThatSignIn(t *testing.T) {
	t.Parallel()
	for page, args := range map[string][]string{"admin": {"--data", t.TempDir()}, "internals": {"demo"}} {
		program := stagetest.Binary(t)
		ctx, cancel := context.WithTimeout(t.Context(), backendtest.Patience)
		command := exec.CommandContext(ctx, program, append(args, "--listen", "127.0.0.1:0")...)
		command.Env = []string{"TMPDIR=" + t.TempDir()}
		terminal, err := pty.Start(command)
		require.NoError(t, err)
		t.Cleanup(func() {
			cancel()
			_ = command.Wait() // it was killed
			terminal.Close()
		})

		pattern := regexp.MustCompile(`(http://\S+)/` + page + `#token=(\w+)`)
		var link []string
		for lines := bufio.NewScanner(terminal); link == nil; link = pattern.FindStringSubmatch(lines.Text()) {
			require.True(t, lines.Scan(), "no link to /%s was shown", page)
		}
		stagetest.ClientOf(t, link[1], link[2]).Admin().Get("/api/admin/addresses").OK()
	}
}

// filesIn describes each file of a directory by its name, size and time.
func filesIn(t *testing.T, dir string) (files []string) {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		info, err := entry.Info()
		require.NoError(t, err)
		files = append(files, fs.FormatFileInfo(info)+info.ModTime().String())
	}
	return files
}

func TestLinkWorksWithAndWithoutARunningServer(t *testing.T) {
	t.Parallel()
	p := stagetest.Launch(t, "v2", generated)
	signIn := "/admin#token=" + p.AdminToken() + "\n"
	assert.Equal(t, p.URL()+signIn, succeeds(t, p.Run("link")))

	p.Stop()
	before := filesIn(t, p.Dir())
	stopped := p.Run("link", "--listen", ":9000")
	assert.Equal(t, "http://localhost:9000"+signIn, succeeds(t, stopped))
	assert.Contains(t, stopped.Stderr, "is not running")
	assert.Equal(t, before, filesIn(t, p.Dir()))

	p.Settings["auth.admin_token"] = "chosen&odd"
	p.Restart()
	assert.Equal(t, p.URL()+"/admin#token=chosen%26odd\n", succeeds(t, p.Run("link")))
	p.Settings["auth.admin_token"] = ""
	dead := p.Run("link")
	fails(t, dead, "give the server's admin token in LADDER_AUTH__ADMIN_TOKEN")
	assert.Empty(t, dead.Stdout)
}

func TestLinkSaysWhyThereIsNone(t *testing.T) {
	t.Parallel()
	d := stagetest.NewDeployment(t, "v2", generated)
	absent := filepath.Join(d.Dir(), "absent")
	fails(t, d.Run("link", "--data", absent), "there is no admin token in "+absent)
	fails(t, d.Run("link"), "start Ladder first")
	assert.Empty(t, filesIn(t, d.Dir()))
	fails(t, d.Run("link", "--data", filepath.Dir(write(t, "secrets.json", "{"))), "secrets.json")
	fails(t, d.Run("link", "--url", stagetest.Start(t, "v1").URL()), "arrives with stage v2")
}
