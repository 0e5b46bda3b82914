package sheets

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestATableTakesOnlySoManyRows(t *testing.T) {
	nearlyFull := table{entries: make([]entry, maxRows-1, maxRows)}
	require.NoError(t, nearlyFull.add(entry{}))
	require.ErrorContains(t, nearlyFull.add(entry{}), "more than 2000000 rows")
}
