package static

import (
	"embed"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

//go:embed v1 styles lib
var offlineSources embed.FS

// The one group in each of these is a path, relative to the page.
var (
	iconTag       = regexp.MustCompile(`<link rel="icon" href="([^"]+\.svg)" />`)
	stylesheetTag = regexp.MustCompile(`<link rel="stylesheet" href="([^"]+)" />`)
	scriptTag     = regexp.MustCompile(`<script type="module" src="([^"]+)"></script>`)
)

// OfflinePage returns stage v1 as one HTML file that needs nothing else, even when opened from disk.
func OfflinePage() ([]byte, error) {
	return inlinePage(offlineSources, "v1/index.html")
}

// inlinePage replaces the icon, stylesheets and script that a page links to with their content.
func inlinePage(files fs.FS, name string) ([]byte, error) {
	p := openPage(files, name)
	p.inlineStyles()
	p.replace(scriptTag, func(main string) (string, error) {
		script, _, err := bundle(files, main)
		return "<script type=\"module\">\n" + script + "</script>", err
	})
	return p.finish()
}

// page is an HTML file whose tags are being replaced. It keeps any errors for finish to return.
type page struct {
	files fs.FS
	name  string
	html  string
	err   error
}

func openPage(files fs.FS, name string) *page {
	html, err := readText(files, name)
	return &page{files: files, name: name, html: html, err: err}
}

func (p *page) finish() ([]byte, error) {
	if p.err != nil {
		return nil, fmt.Errorf("assemble %s: %w", p.name, p.err)
	}
	return []byte(p.html), nil
}

// replace replaces each match of tag with what render makes of the file that the tag links to.
func (p *page) replace(tag *regexp.Regexp, render func(file string) (string, error)) {
	p.html = tag.ReplaceAllStringFunc(p.html, func(match string) string {
		link := tag.FindStringSubmatch(match)[1]
		html, err := render(path.Join(path.Dir(p.name), link))
		p.err = errors.Join(p.err, err)
		return html
	})
}

// inlineStyles replaces the links to the icon and the stylesheets with their content.
func (p *page) inlineStyles() {
	p.replace(iconTag, func(file string) (string, error) {
		icon, err := readText(p.files, file)
		encoded := base64.StdEncoding.EncodeToString([]byte(icon))
		return `<link rel="icon" href="data:image/svg+xml;base64,` + encoded + `" />`, err
	})
	p.replace(stylesheetTag, func(file string) (string, error) {
		css, err := readText(p.files, file)
		return "<style>\n" + css + "</style>", err
	})
}

// readText returns a file with LF line endings. Git may check the sources out with CRLF on Windows.
func readText(files fs.FS, name string) (string, error) {
	text, err := fs.ReadFile(files, name)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}
