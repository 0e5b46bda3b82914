package zones

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryZoneLoadsByItsOwnName(t *testing.T) {
	require.Greater(t, len(byLowerName()), 500)
	for _, zone := range byLowerName() {
		location, err := Load(zone.name)
		require.NoError(t, err)
		assert.Equal(t, zone.name, location.String())
		assert.Same(t, location, Stored(zone.name))
	}
}

func TestTheDatabaseKnowsThatVancouverStoppedChangingItsClocks(t *testing.T) {
	winter := time.Date(2027, time.January, 15, 12, 0, 0, 0, time.UTC)
	assert.Equal(t, "05:00", winter.In(Stored("America/Vancouver")).Format("15:04"), "zoneinfo.zip is from before 2026")
}

func TestOtherNamesAreRefusedButKeepTheirMeaningWhereStored(t *testing.T) {
	for name, meaning := range map[string]string{
		"Asia//Shanghai":      "Asia/Shanghai",
		"./Asia/./Shanghai":   "Asia/Shanghai",
		"asia/SHANGHAI":       "Asia/Shanghai",
		"posix/Asia/Shanghai": "Asia/Shanghai",
		"right/Europe/London": "Europe/London",
		"posixrules":          "America/New_York",
		"utc":                 "UTC",
		"Factory":             "UTC",
		"localtime":           "UTC",
		"Local":               "UTC",
		"Asia":                "UTC",
		"":                    "UTC",
	} {
		_, err := Load(name)
		require.ErrorContains(t, err, "not an IANA time zone", name)
		assert.Equal(t, meaning, Stored(name).String(), name)
	}
}
