//go:build soak

package organiser_test

import "testing"

const randomGames = 1000

func TestSoakImports(t *testing.T) {
	t.Run("export", TestReplacingATableWithItsExportChangesNothing)
	t.Run("undo", TestAnImportAndItsUndoChangeNothing)
	t.Run("freeze", TestAFreezeHoldsBackAllOfAnImport)
	t.Run("preview", TestThePreviewIsWhatTheTableBecomes)
}
