package static

import (
	"embed"
	"encoding/base64"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

//go:embed v1 styles lib
var offlineSources embed.FS

var (
	iconTag       = regexp.MustCompile(`<link rel="icon" href="([^"]+\.svg)" />`)
	stylesheetTag = regexp.MustCompile(`<link rel="stylesheet" href="([^"]+)" />`)
	scriptTag     = regexp.MustCompile(`<script type="module" src="([^"]+)"></script>`)
	importLine    = regexp.MustCompile(`(?m)^import (?:\{[\w\s,]+\} from )?"([^"]+)";\n`)
	exportKeyword = regexp.MustCompile(`(?m)^export (\{\};)?`)
)

// OfflinePage returns stage v1 as one HTML file that needs nothing else, even when opened from disk.
func OfflinePage() ([]byte, error) {
	return inlinePage(offlineSources, "v1/index.html")
}

// inlinePage replaces the icon, stylesheets and script that a page links to with their content.
func inlinePage(files fs.FS, name string) ([]byte, error) {
	in := inliner{files: files, seen: map[string]bool{}}
	page := in.withScript(in.withStyles(in.read(name), name), name)
	if in.err != nil {
		return nil, fmt.Errorf("assemble the offline page: %w", in.err)
	}
	return []byte(page), nil
}

// inliner remembers the modules it has written, and the first error it met.
type inliner struct {
	files fs.FS
	seen  map[string]bool
	err   error
}

func (in *inliner) read(name string) string {
	text, err := fs.ReadFile(in.files, name)
	if in.err == nil {
		in.err = err
	}
	// Git may check the sources out with CRLF on Windows.
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// withStyles inlines the icon and stylesheets that page, the text of the file called name, links to.
func (in *inliner) withStyles(page, name string) string {
	page = replaceLinks(page, name, iconTag, func(icon string) string {
		encoded := base64.StdEncoding.EncodeToString([]byte(in.read(icon)))
		return `<link rel="icon" href="data:image/svg+xml;base64,` + encoded + `" />`
	})
	return replaceLinks(page, name, stylesheetTag, func(stylesheet string) string {
		return "<style>\n" + in.read(stylesheet) + "</style>"
	})
}

// withScript does the same for its script.
func (in *inliner) withScript(page, name string) string {
	return replaceLinks(page, name, scriptTag, func(module string) string {
		return "<script type=\"module\">\n" + in.module(module) + "</script>"
	})
}

// module returns a module's code after that of its imports, each once. They all share one scope,
// so modules use plain named imports and no two declare the same top-level name.
func (in *inliner) module(name string) string {
	if in.seen[name] {
		return ""
	}
	in.seen[name] = true
	var imported strings.Builder
	code := replaceLinks(in.read(name), name, importLine, func(dependency string) string {
		imported.WriteString(in.module(dependency))
		return ""
	})
	code = strings.TrimSpace(exportKeyword.ReplaceAllString(code, ""))
	return fmt.Sprintf("%s// ---- %s ----\n\n%s\n\n", &imported, name, code)
}

// replaceLinks replaces each match of link in the text of the file called from. The pattern's one
// group is a relative path, which replace receives resolved.
func replaceLinks(text, from string, link *regexp.Regexp, replace func(target string) string) string {
	return link.ReplaceAllStringFunc(text, func(match string) string {
		return replace(path.Join(path.Dir(from), link.FindStringSubmatch(match)[1]))
	})
}
