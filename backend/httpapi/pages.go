package httpapi

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/static"
)

// contentTypes does not depend on the host: a Windows registry may call JavaScript plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".mjs":  "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".json": "application/json",
	".svg":  "image/svg+xml",
	".png":  "image/png",
}

// pages maps each page's URL to its file and the capability that it needs.
var pages = []struct {
	url, file  string
	capability backend.Capability
}{
	{"/", "player/index.html", backend.CanScore},
	{"/projector", "projector/index.html", backend.CanOrganise},
	{"/admin", "admin/index.html", backend.CanOrganise},
	{"/internals", "internals/index.html", backend.CanOrganise},
	{"/reference", "reference/index.html", backend.CanScore},
}

func (a *api) mountPages(e *echo.Echo) error {
	get := func(url string, handle echo.HandlerFunc) {
		e.Match([]string{http.MethodGet, http.MethodHead}, url, handle)
	}
	for _, page := range pages {
		if !a.has(page.capability) {
			get(page.url, a.notYet(page.capability))
			continue
		}
		content, err := fs.ReadFile(static.Files, page.file)
		if err != nil {
			return err
		}
		get(page.url, serveFile(page.file, content))
		if page.url != "/" {
			get(page.url+"/", serveFile(page.file, content))
		}
	}
	if a.has(backend.CanOffline) {
		content, err := static.OfflinePage()
		get("/", serveFile("index.html", content))
		return err
	}
	return fs.WalkDir(static.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) == ".html" {
			return err
		}
		content, err := fs.ReadFile(static.Files, name)
		get("/static/"+name, serveFile(name, content))
		return err
	})
}

func serveFile(name string, content []byte) echo.HandlerFunc {
	headers := map[string]string{
		echo.HeaderContentType:         cmp.Or(contentTypes[path.Ext(name)], "text/plain; charset=utf-8"),
		echo.HeaderCacheControl:        "no-cache",
		echo.HeaderXContentTypeOptions: "nosniff",
		"ETag":                         `"` + digest(content) + `"`,
	}
	if path.Ext(name) == ".html" {
		headers[echo.HeaderContentSecurityPolicy] = policyFor(content)
		headers[echo.HeaderReferrerPolicy] = "no-referrer"
	}
	return func(c echo.Context) error {
		for name, value := range headers {
			c.Response().Header().Set(name, value)
		}
		http.ServeContent(c.Response(), c.Request(), name, time.Time{}, bytes.NewReader(content))
		return nil
	}
}

var inlineElement = regexp.MustCompile(`(?s)<(?:script|style)[^>]*>(.*?)</(?:script|style)>`)

// policyFor allows a page its own files and exactly the inline elements that it ships with.
func policyFor(page []byte) string {
	allowed := []string{"'self'"}
	// A browser turns each line ending into LF before it takes the digest.
	for _, match := range inlineElement.FindAllSubmatch(bytes.ReplaceAll(page, []byte("\r\n"), []byte("\n")), -1) {
		if len(match[1]) > 0 {
			allowed = append(allowed, "'sha256-"+digest(match[1])+"'")
		}
	}
	sources := strings.Join(allowed, " ")
	return "default-src 'self'; script-src " + sources + "; style-src " + sources +
		"; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return base64.StdEncoding.EncodeToString(sum[:])
}
