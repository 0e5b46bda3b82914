package httpapi

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/auth"
)

func TestEveryAdministrativeWriteHasAnAction(t *testing.T) {
	var patterns []string
	for _, route := range Routes() {
		pattern := route.Method + " " + route.Path
		patterns = append(patterns, pattern)
		isAdministrative := strings.HasPrefix(route.Path, "/api/admin/") ||
			slices.Contains([]auth.Permission{auth.Score, auth.Organise, auth.Erase, auth.Administer}, route.Needs)
		if _, isNamed := actions[pattern]; isAdministrative && route.Method != http.MethodGet {
			assert.True(t, isNamed, "name the act of %s in actions.go", pattern)
		}
	}
	for pattern := range actions {
		assert.True(t, slices.Contains(patterns, pattern), "actions.go names %s, which is no route", pattern)
	}
}

func TestEveryActionIsDocumentedAndHasWords(t *testing.T) {
	for file, quote := range map[string]string{"docs/audit.md": "`", "static/admin/trail/words.js": `"`} {
		text, err := os.ReadFile("../../" + file)
		require.NoError(t, err)
		for _, action := range actions {
			for _, name := range []string{action.name, action.ifTrue, action.ifFalse} {
				assert.True(t, name == "" || strings.Contains(string(text), quote+name+quote), "%s lacks %s", file, name)
			}
		}
	}
}
