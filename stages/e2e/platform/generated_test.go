package platform_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/stages/e2e/stagetest"
)

// generatedExample matches the program, the commands and their result in the developers' guide.
var generatedExample = regexp.MustCompile("(?s)```go generated\n(.*?)```.*?```sh generated\n(.*?)```.*?```text result\n(.*?)```")

// The generator is pinned by a module of its own in testdata, which keeps it out of Ladder's dependencies.
// The last stage has every operation, so all of them must compile.
func TestTheGuidesGeneratedClientRegistersSubmitsAndReads(t *testing.T) {
	t.Parallel()
	guide, err := os.ReadFile("../../../docs/developers.md")
	require.NoError(t, err)
	example := generatedExample.FindStringSubmatch(string(guide))
	require.NotNil(t, example)
	program, commands, result := example[1], example[2], example[3]

	module := t.TempDir()
	require.NoError(t, os.CopyFS(module, os.DirFS("testdata/generated")))
	require.NoError(t, os.WriteFile(filepath.Join(module, "main.go"), []byte(program), 0o600))

	s := stagetest.Start(t, "v6")
	var complaints strings.Builder
	shell := exec.CommandContext(t.Context(), "bash", "-ec", commands)
	shell.Dir = module
	shell.Stderr = &complaints
	shell.Env = append(os.Environ(), "LADDER="+s.URL(), "ADMIN_TOKEN="+s.AdminToken())
	printed, err := shell.Output()
	require.NoError(t, err, complaints.String())
	assert.Equal(t, result, string(printed))

	// A setting that the program leaves out is not sent as null, which in a change would clear it.
	client, err := os.ReadFile(filepath.Join(module, "ladder.go"))
	require.NoError(t, err)
	settings := regexp.MustCompile(`(?s)type Settings struct \{.*?\n\}`).FindString(string(client))
	assert.Contains(t, settings, `json:"max_score,omitempty"`)
}
