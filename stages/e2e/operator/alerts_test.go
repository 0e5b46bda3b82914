package operator

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/stages/e2e/stagetest"
)

func TestEveryMetricThatTheAlertsAndThePageNameIsServed(t *testing.T) {
	t.Parallel()
	served := string(stagetest.Start(t, "v6").Admin().Get("/metrics").OK().Body)
	for file, pattern := range map[string]string{
		"configs/deploy/alerts.yml": `\b((?:ladder|process|go)_\w+)`,
		"docs/operations.md":        "(?m)^\\| `(ladder_\\w+)`",
	} {
		names := regexp.MustCompile(pattern).FindAllStringSubmatch(read(t, root, file), -1)
		require.NotEmpty(t, names, file)
		for _, name := range names {
			assert.True(t, regexp.MustCompile(`(?m)^`+name[1]+`[ {]`).MatchString(served), "%s names %s", file, name[1])
		}
	}
}
