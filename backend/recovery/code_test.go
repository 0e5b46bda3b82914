package recovery

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
)

func TestACodeIsReadHoweverItIsTyped(t *testing.T) {
	for _, typed := range []string{
		"7KQ0-M1XW-B3ZD-H6NP-RT5V",
		"7kq0m1xwb3zdh6nprt5v",
		" 7KQ0 M1XW\tB3ZD\u00a0H6NP\u200bRT5V\n",
		"７ＫＱ０－ｍ１ｘｗ　Ｂ３ＺＤーＨ６ＮＰ—ＲＴ５Ｖ。",
		"7KQO-MlXW-B3ZD-H6NP-RT5V",
		"“7kqo-mixw-b3zd-h6np-rt5v”",
	} {
		code, err := ParseCode(typed)
		require.NoError(t, err, typed)
		assert.EqualValues(t, "7KQ0-M1XW-B3ZD-H6NP-RT5V", code, typed)
	}
}

func TestWhatCannotBeACodeIsRefusedWithoutBeingQuoted(t *testing.T) {
	for _, typed := range []string{"", "7KQ0-M1XW-B3ZD-H6NP-RT5", "7KQ0-M1XW-B3ZD-H6NP-RT5VV", "7KQ0-M1XW-B3ZD-H6NP-RT5U", "7KQ0-M1XW-B3ZD-H6NP-R码"} {
		_, err := ParseCode(typed)
		require.ErrorIs(t, err, backend.ErrBadValue, typed)
		assert.NotContains(t, err.Error(), "7KQ0")
	}
}

func TestEveryPlaceInANewCodeTakesEveryCharacter(t *testing.T) {
	seen := map[[2]int]bool{}
	for range 2000 {
		code := newCode()
		parsed, err := ParseCode(string(code))
		require.NoError(t, err)
		require.Equal(t, code, parsed)
		for place, character := range strings.ReplaceAll(string(code), "-", "") {
			seen[[2]int{place, int(character)}] = true
		}
	}
	assert.Len(t, seen, 20*32, "20 places of 5 bits each")
}
