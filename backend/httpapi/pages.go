package httpapi

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"path"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/gzhttp"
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

// framing is the part of a page's policy that says who may show it in a frame.
type framing string

const (
	ownSiteOnly framing = "; frame-ancestors 'self'"
	// anySite is only for a page that can change nothing. It names no ancestors, because even * would
	// leave out a host page that is a file or is sandboxed.
	anySite framing = ""
)

// pages maps each page's URL to its file, the capability that it needs, and who may frame it.
var pages = []struct {
	url, file  string
	capability backend.Capability
	framing    framing
}{
	{"/", "player/index.html", backend.CanScore, ownSiteOnly},
	{"/projector", "projector/index.html", backend.CanOrganise, ownSiteOnly},
	{"/embed", "embed/index.html", backend.CanOrganise, anySite},
	{"/admin", "admin/index.html", backend.CanOrganise, ownSiteOnly},
	{"/internals", "internals/index.html", backend.CanOrganise, ownSiteOnly},
	{"/reference", "reference/index.html", backend.CanScore, ownSiteOnly},
}

// A file's URL is /static/@VERSION/NAME. A page names the version, and only the page is revalidated.
const (
	filesURL    = "/static/"
	versionMark = "@"
)

func (a *api) mountPages(e *echo.Echo) {
	get := func(url string, handle echo.HandlerFunc) {
		e.Match([]string{http.MethodGet, http.MethodHead}, url, handle)
	}
	for _, page := range pages {
		if !a.has(page.capability) {
			get(page.url, a.laterStage(page.capability))
			continue
		}
		handle := servePage(page.framing, func() ([]byte, error) {
			return static.Page(page.file, filesURL+versionMark+static.Version()+"/", a.services.Names)
		})
		get(page.url, handle)
		if page.url != "/" {
			get(page.url+"/", handle)
		}
	}
	if a.has(backend.CanOffline) {
		get("/", servePage(ownSiteOnly, static.OfflinePage))
	} else {
		get(filesURL+"*", serveFile)
		get("/client.js", serveClient)
	}
}

// servePage assembles a page when it is first asked for, which keeps that out of the server's start.
func servePage(framing framing, assemble func() ([]byte, error)) echo.HandlerFunc {
	type page struct {
		content      []byte
		policy, etag string
	}
	assembled := sync.OnceValues(func() (page, error) {
		content, err := assemble()
		return page{content, policyFor(content) + string(framing), digest(content)}, err
	})
	return func(c echo.Context) error {
		p, err := assembled()
		if err != nil {
			return err
		}
		c.Response().Header().Set(echo.HeaderContentSecurityPolicy, p.policy)
		c.Response().Header().Set(echo.HeaderReferrerPolicy, "no-referrer")
		return serveContent(c, "index.html", p.content, p.etag, "no-cache")
	}
}

// serveFile lets a browser keep a file of this version for good. A page from before an upgrade, or from
// an instance that is ahead of this one, is answered too, but may not keep the answer.
func serveFile(c echo.Context) error {
	name := c.Param("*")
	caching := "no-cache"
	if versioned, ok := strings.CutPrefix(name, versionMark); ok {
		version, rest, _ := strings.Cut(versioned, "/")
		name = rest
		if version == static.Version() {
			caching = "public, max-age=31536000, immutable"
		}
	}
	content, err := static.Files.ReadFile(name)
	if err != nil || path.Ext(name) == ".html" {
		return echo.ErrNotFound
	}
	// A sandboxed frame has an origin of its own, and could not load its modules. The files hold no data.
	c.Response().Header().Set(echo.HeaderAccessControlAllowOrigin, "*")
	return serveContent(c, name, content, static.Version(), caching)
}

// serveClient has browsers revalidate the client, so that a game follows an upgrade of its server.
func serveClient(c echo.Context) error {
	return serveContent(c, "client.js", static.Client(), static.Version(), "no-cache")
}

// compress leaves out zstd, whose encoders are large. Only an option out of range is an error.
var compress, _ = gzhttp.NewWrapper(gzhttp.MinSize(512), gzhttp.EnableZstd(false))

func serveContent(c echo.Context, name string, content []byte, etag, caching string) error {
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, cmp.Or(contentTypes[path.Ext(name)], "text/plain; charset=utf-8"))
	header.Set(echo.HeaderCacheControl, caching)
	header.Set(echo.HeaderXContentTypeOptions, "nosniff")
	header.Set("ETag", `W/"`+etag+`"`) // weak, as it stands for the compressed form too
	compress(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	})).ServeHTTP(c.Response(), c.Request())
	return nil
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
		"; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'"
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return base64.StdEncoding.EncodeToString(sum[:])
}
