package httpapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"ladder/backend/httpapi"
	"ladder/stages/e2e/stagetest"
)

func TestProfilesAreServedOneRecordingAtATime(t *testing.T) {
	t.Parallel()
	const root, gzipMagic = "/api/admin/pprof/", "\x1f\x8b"
	admin := stagetest.Start(t, "v2").Admin()
	assert.Equal(t, gzipMagic, string(admin.Get(root + "heap").OK().Body[:2]))
	admin.Get(root+"cmdline").Fails(400, "invalid_value")
	admin.Get(root+"profile?seconds=abc").Fails(400, "not_a_number")
	for _, path := range []string{"profile?seconds=0", "trace?seconds=301", "heap?seconds=-1"} {
		admin.Get(root+path).Fails(400, "out_of_range")
	}

	httpapi.Profiling.Lock()
	defer httpapi.Profiling.Unlock()
	admin.Get(root+"profile?seconds=1").Fails(409, "profiling")
}
