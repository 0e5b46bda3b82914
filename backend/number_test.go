package backend_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"ladder/backend"
)

func TestADecimalIsWrittenExactlyAndWithoutTrailingZeros(t *testing.T) {
	for want, number := range map[string]backend.Decimal{
		"0": {Units: 0, Places: 3}, "120": {Units: 12000, Places: 2}, "-7": {Units: -7, Places: 0}, "1.05": {Units: 1050, Places: 3}, "0.5": {Units: 5, Places: 1}, "-0.000001": {Units: -1, Places: 6},
		"-9007199254.740991": {Units: -backend.MaxScore, Places: 6},
	} {
		assert.Equal(t, want, number.String())
	}
}
