package quiz_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/stages/e2e/stagetest"
)

func editFile(t *testing.T, path, pattern, replacement string) {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Regexp(t, pattern, string(content))
	require.NoError(t, os.WriteFile(path, regexp.MustCompile(pattern).ReplaceAll(content, []byte(replacement)), 0o600))
}

func stoppedContest(t *testing.T) *stagetest.Server {
	s := stagetest.Start(t, "v2")
	s.Play("A", 90, 5)
	s.Play("B <b>", 80, 5)
	s.Stop()
	return s
}

func TestAValueEditedByHandNeverReachesTheBoard(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string]struct{ file, pattern, replacement string }{
		"a score":       {"scores.json", `"score":80`, `"score":99`},
		"a name":        {"scores.json", `"name":"A"`, `"name":"Z"`},
		"a copied line": {"scores.json", `(.*"seq":)3(.*)`, "$0,\n${1}4$2"},
		"a rule":        {"contest.json", `"order": "desc"`, `"order": "asc"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := stoppedContest(t)
			path := filepath.Join(s.Dir(), edit.file)
			editFile(t, path, edit.pattern, edit.replacement)
			s.Restart()
			s.Board().Ranks("1 A 90", "2 B <b> 80")
			setAside, _ := filepath.Glob(path + ".damaged-*")
			assert.Len(t, setAside, 1)

			s.Stop()
			editFile(t, path, edit.pattern, edit.replacement)
			editFile(t, path+".bak", edit.pattern, edit.replacement)
			assert.ErrorContains(t, s.TryStart(), "it has been edited")
		})
	}
}

func TestFilesWithOtherSpacingOrNoChecksumsOpen(t *testing.T) {
	t.Parallel()
	s := stoppedContest(t)
	for pattern, replacement := range map[string]string{`\n`: "\r\n  ", `,\s*"checksum": ?\d+`: ""} {
		for _, file := range []string{"scores.json", "contest.json"} {
			editFile(t, filepath.Join(s.Dir(), file), pattern, replacement)
			require.NoError(t, os.Remove(filepath.Join(s.Dir(), file+".bak")))
		}
		s.Restart()
		s.Board().Ranks("1 A 90", "2 B <b> 80")
		s.Stop()
	}
}
