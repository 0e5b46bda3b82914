package httpapi_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/store/files"
	"ladder/stages/e2e/stagetest"
)

func TestOnlyAnIANANameMayBecomeAGamesZone(t *testing.T) {
	t.Parallel()
	admin := stagetest.Start(t, "v4").Admin()
	for _, name := range []string{"localtime", "posixrules", "Asia//Shanghai", "posix/Asia/Shanghai", "right/UTC", "Factory", "asia/shanghai"} {
		admin.Post("/api/admin/leaderboards", stagetest.Object{"game_id": "g", "game_name": "G", "timezone": name}).
			Fails(400, "invalid_value").Has(`{"error": {"field": "timezone"}}`)
		admin.Patch(stagetest.QuizSettings, stagetest.Object{"timezone": name}).Fails(400, "invalid_value")
	}
	admin.Patch(stagetest.QuizSettings, `{"timezone": "Asia/Calcutta"}`).OK().Has(`{"timezone": "Asia/Calcutta"}`)
}

func TestAGameStoredWithAHostsNameForItsZoneStillWorks(t *testing.T) {
	t.Parallel()
	for stored, want := range map[string]struct{ shown, nineOClock string }{
		"posix/Asia/Tokyo": {"Asia/Tokyo", "2027-01-14T00:00:00Z"},
		"localtime":        {"UTC", "2027-01-14T09:00:00Z"},
	} {
		s := stagetest.Start(t, "v2")
		s.Play("Mei", 10, 5)
		s.Stop()
		file := filepath.Join(s.Dir(), files.ContestFile)
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		content = regexp.MustCompile(`"checksum": \d+,`).ReplaceAll(content, nil) // files with such a name have none
		require.NoError(t, os.WriteFile(file, bytes.ReplaceAll(content, []byte("Asia/Shanghai"), []byte(stored)), 0o600))
		s.Restart()

		s.Get("/api/games/quiz").OK().Has(`{"timezone": %q}`, want.shown)
		s.Import("name,score,submitted_at\nOmar,20,2027-01-14 09:00\n").OK()
		s.Board().Has(`{"entries": [{"submitted_at": %q}, {"name": "Mei"}]}`, want.nineOClock)
		for prizes, zone := range []string{stored, want.shown} {
			s.Admin().Patch(stagetest.QuizSettings, stagetest.Object{"prizes": prizes, "timezone": zone}).OK().Has(`{"prizes": %d}`, prizes)
		}
		s.Admin().Patch(stagetest.QuizSettings, `{"timezone": "Europe/Paris"}`).Fails(409, "rule_locked")
	}
}
