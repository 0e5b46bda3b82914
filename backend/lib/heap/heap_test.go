package heap

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyALargeHeapHasLessRoomThanGoGives(t *testing.T) {
	const mb = 1 << 20
	assert.Equal(t, 100, percentFor(0, 0), "before the first collection")
	assert.Equal(t, 100, percentFor(50*mb, 1*mb))
	assert.Equal(t, 14, percentFor(400*mb, 90*mb))
	assert.Equal(t, 50, percentFor(1000*mb, 1000*mb))
	assert.Equal(t, minPercent, percentFor(4000*mb, 90*mb))
}
