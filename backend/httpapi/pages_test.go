package httpapi_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/stages/e2e/stagetest"
	"ladder/static"
)

func TestOnlyFilesOfTheRunningVersionMayBeKept(t *testing.T) {
	s := stagetest.Start(t, "v2")
	current := "/static/@" + static.Version()
	page := s.Get("/").OK()
	assert.Equal(t, "no-cache", page.Header.Get("Cache-Control"))
	assert.Contains(t, string(page.Body), current+"/player/main.js")

	kept := s.Get(current + "/player/main.js").OK()
	assert.Contains(t, kept.Header.Get("Cache-Control"), "immutable")
	for _, base := range []string{"/static/@another", "/static"} {
		file := s.Get(base + "/player/main.js").OK()
		assert.Equal(t, kept.Body, file.Body)
		assert.Equal(t, "no-cache", file.Header.Get("Cache-Control"))
		s.With("If-None-Match", file.Header.Get("ETag")).Get(base + "/player/main.js").Is(http.StatusNotModified)
	}
	for _, name := range []string{"", "/", "/player", "/player/index.html", "/player/missing.js", "/../embed.go"} {
		missing := s.With("Accept-Encoding", "gzip").Get(current+name).Fails(http.StatusNotFound, "not_found")
		assert.NotContains(t, missing.Header.Get("Cache-Control"), "immutable", name)
	}
}

func TestPagesAndFilesAreCompressedForThoseWhoAsk(t *testing.T) {
	s := stagetest.Start(t, "v2")
	for _, path := range []string{"/", "/admin", "/client.js", "/static/vendor/echarts/china.json"} {
		plain := s.With("Accept-Encoding", "identity").Get(path).OK()
		packed := s.With("Accept-Encoding", "gzip").Get(path).OK()
		assert.Less(t, len(packed.Body), len(plain.Body)/2, path)
		assert.Contains(t, packed.Header.Values("Vary"), "Accept-Encoding")

		reader, err := gzip.NewReader(bytes.NewReader(packed.Body))
		require.NoError(t, err)
		unpacked, err := io.ReadAll(reader)
		require.NoError(t, err)
		assert.Equal(t, plain.Body, unpacked, path)
	}
}

func TestAStreamIsNotCompressed(t *testing.T) {
	s := stagetest.Start(t, "v3")
	stream, err := s.With("Accept-Encoding", "gzip").Open(http.MethodGet, "/api/leaderboard/live", nil)
	require.NoError(t, err)
	defer stream.Body.Close()
	assert.Equal(t, http.StatusOK, stream.StatusCode)
	assert.Empty(t, stream.Header.Get("Content-Encoding"))
}

func TestAChangeOfStageChangesThePage(t *testing.T) {
	s := stagetest.Start(t, "v3")
	before := s.Get("/").OK()
	assert.NotContains(t, string(before.Body), "platform/")
	s.Flip("v4")
	after := s.With("If-None-Match", before.Header.Get("ETag")).Get("/").OK()
	assert.Contains(t, string(after.Body), "player/platform/page.js")
}
