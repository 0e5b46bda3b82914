package stagetest

import (
	"regexp"
	"strconv"

	"github.com/stretchr/testify/require"
)

// Metric reads one counter or gauge from /metrics. The name includes its labels, if it has any.
func (c *Client) Metric(name string) float64 {
	c.t.Helper()
	served := string(c.Admin().Get("/metrics").OK().Body)
	match := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(name) + ` (.+)$`).FindStringSubmatch(served)
	require.NotNil(c.t, match, "no %s in %s", name, served)
	value, err := strconv.ParseFloat(match[1], 64)
	require.NoError(c.t, err)
	return value
}
