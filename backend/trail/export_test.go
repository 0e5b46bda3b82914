package trail_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/auth"
	"ladder/backend/store/files"
	"ladder/backend/trail"
)

func TestAnExportHasAllOfAUsersEntriesAndNamesNobodyElse(t *testing.T) {
	store, err := files.OpenTrail(t.TempDir())
	require.NoError(t, err)
	entries := []trail.Entry{{ID: "by", Actor: "Mei", ActorID: "mei", UserID: "other-1", UserName: "Other", Outcome: trail.Done}}
	entries[0].Note("name", "Other's key")
	for i := range 2500 {
		entries = append(entries, trail.Entry{
			ID: fmt.Sprintf("to%04d", i), Actor: "Other", ActorID: "other-2", UserID: "mei", MergeInto: "other-3", Outcome: trail.Done,
		})
	}
	require.NoError(t, store.Put(t.Context(), entries))

	export, err := trail.ExportFrom(store)(t.Context(), auth.Caller{}, "mei")
	require.NoError(t, err)
	assert.Len(t, export.(trail.Held).DoneToThem, 2500)
	assert.Len(t, export.(trail.Held).DoneByThem, 1)
	encoded, err := json.Marshal(export)
	require.NoError(t, err)
	assert.NotRegexp(t, "(?i)other", string(encoded))
}
