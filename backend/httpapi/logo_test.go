package httpapi_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

const (
	quizLogo      = "/api/games/quiz/logo"
	quizLogoAdmin = quizAdmin + "/logo"
)

// onePixelWebP is given as bytes because Go has no encoder for the format.
const onePixelWebP = "UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA=="

func blank(width, height int) image.Image { return image.NewGray(image.Rect(0, 0, width, height)) }

func pngOf(t *testing.T, width, height int) []byte {
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, blank(width, height)))
	return file.Bytes()
}

func (c *checker) changeTheLogo() {
	c.fails("getLogo", 404, "no_logo")
	c.fails("setLogo", 400, "invalid_image", body("<svg/>"))
	logo := c.ok("setLogo", body("%s", pngOf(c.t, 2, 1)))["logo"]
	c.ok("getLogo", with{"version": logo})
	c.ok("removeLogo")
}

func TestALogoIsKnownByItsContent(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	admin := s.Admin().With("Content-Type", "image/svg+xml")
	var photo, animation bytes.Buffer
	require.NoError(t, jpeg.Encode(&photo, blank(40, 30), nil))
	require.NoError(t, gif.Encode(&animation, blank(40, 30), nil))
	webp, err := base64.StdEncoding.DecodeString(onePixelWebP)
	require.NoError(t, err)

	for mediaType, content := range map[string][]byte{"image/png": pngOf(t, 2048, 1), "image/jpeg": photo.Bytes(), "image/webp": webp} {
		admin.Put(quizLogoAdmin, content).OK()
		served := s.Get(quizLogo).OK()
		assert.Equal(t, content, served.Body)
		assert.Equal(t, mediaType, served.Header.Get("Content-Type"))
		assert.Equal(t, "nosniff", served.Header.Get("X-Content-Type-Options"))
		assert.Contains(t, served.Header.Get("Content-Security-Policy"), "sandbox")
	}

	kept, whole := s.Get(quizLogo).OK().Body, pngOf(t, 40, 30)
	for name, c := range map[string]struct {
		content []byte
		says    string
	}{
		"nothing":         {nil, "PNG, JPEG or WebP"},
		"an SVG":          {[]byte(`<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>`), "PNG, JPEG or WebP"},
		"a GIF":           {animation.Bytes(), "PNG, JPEG or WebP"},
		"a signature":     {append(slices.Clone(whole[:8]), "<html>"...), "damaged"},
		"most of a PNG":   {whole[:len(whole)-20], "damaged"},
		"most of a JPEG":  {photo.Bytes()[:photo.Len()-10], "damaged"},
		"most of a WebP":  {webp[:len(webp)-6], "damaged"},
		"one that's wide": {pngOf(t, 2049, 1), "not 2049 by 1"},
		"one that's tall": {pngOf(t, 1, 2049), "not 1 by 2049"},
	} {
		refusal := admin.Put(quizLogoAdmin, c.content).Fails(http.StatusBadRequest, "invalid_image")
		assert.Contains(t, refusal.Text("error.message"), c.says, name)
	}
	tooLong := append(slices.Clone(whole), make([]byte, 256<<10)...)
	assert.Contains(t, admin.Put(quizLogoAdmin, tooLong).Fails(413, "too_large").Text("error.message"), "256 KiB")
	assert.Equal(t, kept, s.Get(quizLogo).OK().Body)
}

func TestOnlyThePresentLogoIsServedAndEachChangeIsListed(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	first, second := pngOf(t, 3, 1), pngOf(t, 4, 1)
	s.Get("/api/games/quiz").Has(`{"logo": "", "accent": ""}`)
	set := s.Admin().Put(quizLogoAdmin, first).OK()
	version := set.Text("logo")
	s.Get("/api/games/quiz").Has(`{"logo": %q}`, version)

	served := s.Get(quizLogo + "?version=" + version).OK()
	assert.Equal(t, "private, no-cache", served.Header.Get("Cache-Control"))
	returning := s.With("If-None-Match", served.Header.Get("ETag"))
	returning.Get(quizLogo).Is(http.StatusNotModified)

	s.Admin().Put(quizLogoAdmin, first).OK().Has(`{"logo": %q}`, version)
	assert.NotEqual(t, version, s.Admin().Put(quizLogoAdmin, second).OK().Text("logo"))
	assert.Equal(t, second, returning.Get(quizLogo+"?version="+version).OK().Body)
	s.Admin().Delete(quizLogoAdmin+"?seen=logo:"+set.Text("versions.logo")).Fails(http.StatusConflict, "changed")

	s.Admin().Put(quizLogoAdmin, first).OK()
	s.Admin().Delete(quizLogoAdmin).OK().Has(`{"logo": ""}`)
	s.Admin().Delete(quizLogoAdmin).OK()
	returning.Get(quizLogo+"?version="+version).Fails(http.StatusNotFound, "no_logo")

	s.Configure(`{"accent": "#E4572E"}`).Has(`{"accent": "#e4572e"}`)
	assert.Equal(t,
		[]string{"settings [accent]", "settings [logo]", "settings [logo]", "settings [logo]", "settings [logo]", "create -"},
		s.Admin().Get(quizAdmin+"/changes").OK().List("changes", "kind", "fields"))
}

func TestAPrivateLogoIsNotConfirmedToAStrangerWhoOnceHadIt(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	logo := pngOf(t, 3, 1)
	s.As(s.NewKey(auth.RoleOrganiser, "quiz")).Put(quizLogoAdmin, logo).OK()
	etag := s.Get(quizLogo).OK().Header.Get("ETag")
	s.Configure(`{"visibility": "private"}`)
	s.With("If-None-Match", etag).Get(quizLogo).Fails(http.StatusUnauthorized, "private_game")

	served := s.As(s.NewKey(auth.RoleReader, "quiz")).Get(quizLogo).OK()
	assert.Equal(t, logo, served.Body)
	assert.Equal(t, "private, no-cache", served.Header.Get("Cache-Control"))
}

func TestAnAccentIsOneSpellingOfAColour(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	const settings = "/api/admin/leaderboards/quiz"
	for _, accent := range []any{"red", "#fff", "e4572e", "#e4572e80", "#e4572g", "#e4572e\n;color:red", 7} {
		refusal := s.Admin().Patch(settings, stagetest.Object{"accent": accent}).Fails(http.StatusBadRequest, "invalid_value")
		assert.Equal(t, "accent", refusal.Text("error.field"))
	}
	s.Admin().Patch(settings, `{"logo": "made-up"}`).Fails(http.StatusBadRequest, "unknown_field")
	s.Configure(`{"accent": "#000000"}`)
	s.Configure(`{"prizes": 2}`).Has(`{"accent": "#000000"}`)
	s.Configure(`{"accent": ""}`).Has(`{"accent": ""}`)
}

func TestALogoOutlastsARoundARestartAndAMoveBetweenStages(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	first, second := pngOf(t, 30, 10), pngOf(t, 10, 30)
	shows := func(logo []byte) {
		t.Helper()
		assert.Equal(t, logo, s.Get(quizLogo).OK().Body)
		s.Get("/api/games/quiz").Has(`{"accent": "#e4572e"}`)
		s.Board().Ranks("1 Ann 90")
	}
	s.Configure(`{"accent": "#e4572e"}`)
	s.Admin().Put(quizLogoAdmin, first).OK()
	s.Admin().Post(quizAdmin+"/reset", nil).OK()
	s.Play("Ann", 90, 5)
	s.Restart()
	shows(first)
	s.Flip("v3")
	shows(first)
	s.Admin().Put(quizLogoAdmin, second).OK()
	shows(second)

	s.Admin().Put(quizLogoAdmin, first).OK()
	s.Admin().Put(quizLogoAdmin, second).OK()
	s.Stop()
	var images, asFacts int
	require.NoError(t, backendtest.Connect(t, s.Settings["postgres.url"]).
		QueryRow(t.Context(), "SELECT count(*), count(*) FILTER (WHERE class = $1) FROM records WHERE detail->'image' IS NOT NULL", int(backend.Facts)).
		Scan(&images, &asFacts))
	assert.Equal(t, 2, images, "each image is stored once")
	assert.Zero(t, asFacts, "readers of facts load no image")

	s.Flip("v2")
	shows(second)
}

func TestALogoInAJournalThatWasLeftBehindJoinsALogThatHasMovedOn(t *testing.T) {
	t.Parallel()
	line := backendtest.NewProxy(t, backendtest.NewDatabase(t), nil)
	s := stagetest.Start(t, "v3", stagetest.Settings{"postgres.url": line.URL.String()})
	logo := pngOf(t, 30, 10)
	line.Cut()
	s.Admin().Put(quizLogoAdmin, logo).OK()
	s.Stop()
	line.Mend()
	standIn := s.Sibling()
	standIn.Play("meanwhile", 80, 5)
	standIn.Stop()
	s.Restart()
	assert.Equal(t, logo, s.Get(quizLogo).OK().Body)
}

func TestAnotherInstanceServesTheLogoThatAPageExpects(t *testing.T) {
	t.Parallel()
	one := stagetest.Start(t, "v5")
	other := one.Sibling()
	for width := 1; width <= 5; width++ {
		logo := pngOf(t, width, 1)
		version := one.Admin().Put(quizLogoAdmin, logo).OK().Text("logo")
		assert.Equal(t, logo, other.Get(quizLogo+"?version="+version).OK().Body)
	}
}

func TestOnlyTheEmbeddedBoardMayBeFramedByOtherSites(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	policyOf := func(path string) string { return s.Get(path).OK().Header.Get("Content-Security-Policy") }
	for _, path := range []string{"/", "/projector", "/admin", "/internals", "/reference"} {
		assert.Contains(t, policyOf(path), "frame-ancestors 'self'", path)
	}
	assert.Contains(t, policyOf("/embed?game=quiz"), "default-src 'self'")
	assert.NotContains(t, policyOf("/embed?game=quiz"), "frame-ancestors")

	sandboxed := s.With("Origin", "null")
	assert.Equal(t, "*", sandboxed.Get("/static/embed/main.js").OK().Header.Get("Access-Control-Allow-Origin"))
	assert.Empty(t, sandboxed.Get("/api/leaderboard").OK().Header.Get("Access-Control-Allow-Origin"), "cors.origins alone opens the API")
}
