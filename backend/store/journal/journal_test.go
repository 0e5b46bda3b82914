package journal_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/store/journal"
)

func open(t *testing.T, path string) *journal.File {
	t.Helper()
	file, err := journal.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, file.Close()) })
	return file
}

func add(t *testing.T, file *journal.File, seq int64) uint64 {
	t.Helper()
	position, err := file.Append([]backend.Record{{Seq: seq}})
	require.NoError(t, err)
	return position
}

func replay(t *testing.T, file *journal.File, after uint64) (seqs []int64) {
	t.Helper()
	for entry, err := range file.Replay(after) {
		require.NoError(t, err)
		seqs = append(seqs, entry.Records[0].Seq)
	}
	return seqs
}

func TestConcurrentAppendsReplayInTheOrderOfTheirPositions(t *testing.T) {
	file := open(t, filepath.Join(t.TempDir(), "journal"))
	want := make([]int64, 1200) // more than one transaction of Release takes
	var group errgroup.Group
	for seq := range int64(len(want)) {
		group.Go(func() error {
			position, err := file.Append([]backend.Record{{Seq: seq + 1}})
			if err == nil {
				want[position-1] = seq + 1
			}
			return err
		})
	}
	require.NoError(t, group.Wait())
	assert.Equal(t, want, replay(t, file, 0))
	assert.Equal(t, want[700:], replay(t, file, 700))
	require.NoError(t, file.Release(1100))
	assert.Equal(t, want[1100:], replay(t, file, 0))
}

func TestPositionsKeepGrowingAfterAllIsReleased(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	file := open(t, path)
	first := add(t, file, 1)
	require.NoError(t, file.Release(math.MaxUint64))
	require.NoError(t, file.Close())

	file = open(t, path)
	assert.Empty(t, replay(t, file, 0))
	assert.Greater(t, add(t, file, 2), first)
}

// An append writes its pages and then one of the two headers that start the file. A power cut may stop
// either anywhere.
func TestATornAppendLeavesTheEarlierOnes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	file := open(t, path)
	versions := make([][]byte, 4)
	for i := range versions {
		add(t, file, int64(i+1))
		var err error
		versions[i], err = os.ReadFile(path)
		require.NoError(t, err)
	}
	before, after, headers := versions[2], versions[3], 2*os.Getpagesize()
	changed := 0
	for before[changed] == after[changed] {
		changed++
	}
	require.Less(t, changed, headers)
	for name, torn := range map[string][]byte{
		"before the header": slices.Concat(before[:headers], after[headers:]),
		"within the header": slices.Concat(after[:changed+1], before[changed+1:headers], after[headers:]),
		"with noise after":  slices.Concat(before, bytes.Repeat([]byte("noise"), 999)),
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "journal")
			require.NoError(t, os.WriteFile(path, torn, 0o600))
			file := open(t, path)
			add(t, file, 9)
			assert.Equal(t, []int64{1, 2, 3, 9}, replay(t, file, 0))
		})
	}
}

func TestADamagedJournalIsRefusedWithTheFix(t *testing.T) {
	whole := filepath.Join(t.TempDir(), "journal")
	add(t, open(t, whole), 1)
	content, err := os.ReadFile(whole)
	require.NoError(t, err)
	headers := 2 * os.Getpagesize()
	for name, damaged := range map[string][]byte{
		"emptied":      {},
		"overwritten":  bytes.Repeat([]byte("noise"), 9999),
		"cut short":    content[:headers],
		"pages zeroed": slices.Concat(content[:headers], make([]byte, len(content)-headers)),
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "journal")
			require.NoError(t, os.WriteFile(path, damaged, 0o600))
			_, err := journal.Open(path)
			require.ErrorContains(t, err, "is damaged")
			assert.ErrorContains(t, err, "move it away")
		})
	}
}
