package static

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ladder/backend"
)

const splashFile = "splash/splash.html"

// choices repeats each `can("x") ? import(with) : import(without)` that a page runs as it starts,
// because esbuild cannot tell these from an import() that is called later. tests/loading.spec.js
// fails if one is missing.
var choices = []struct {
	capability    backend.Capability
	with, without string
}{
	{backend.CanHostGames, "player/platform/page.js", "player/quiz.js"},
	{backend.CanHostGames, "projector/period.js", ""},
	{backend.CanPush, "lib/live/stream.js", ""},
	{backend.CanPush, "lib/live/danmaku.js", ""},
	{backend.CanBefriend, "player/platform/friends.js", ""},
	{backend.CanLocate, "lib/regions.js", ""},
	{backend.CanLocate, "player/platform/regions.js", ""},
	{backend.CanTier, "player/platform/tiers.js", ""},
	{backend.CanScreen, "player/platform/screening.js", ""},
}

var conditionalLink = regexp.MustCompile(`(<link [^>]*) data-needs="(\w+)" />`)

// Version changes whenever any of Files does.
var Version = sync.OnceValue(func() string {
	sum := sha256.New()
	// Embedded files cannot fail to be read.
	_ = fs.WalkDir(Files, ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := Files.ReadFile(name)
		fmt.Fprintf(sum, "%s %x\n", name, sha256.Sum256(content))
		return nil
	})
	return fmt.Sprintf("%.6x", sum.Sum(nil))
})

// Page returns one of the pages in Files as a server with some capabilities sends it. It holds its
// styles and the splash, so it draws at once, and asks together for all the modules that it starts with.
// Files must be served under the URL base.
func Page(name, base string, capabilities []backend.Capability) ([]byte, error) {
	splash, err := inlinePage(Files, splashFile)
	if err != nil {
		return nil, err
	}
	p := openPage(Files, name)
	p.html = dropUnneededLinks(p.html, capabilities)
	p.inlineStyles()
	p.replace(scriptTag, func(main string) (string, error) {
		return startTags(main, base, capabilities)
	})
	p.html = strings.Replace(p.html, "<body>", "<body>\n"+string(splash), 1)
	return p.finish()
}

// dropUnneededLinks removes each link whose data-needs is not one of the capabilities.
func dropUnneededLinks(html string, capabilities []backend.Capability) string {
	return conditionalLink.ReplaceAllStringFunc(html, func(link string) string {
		parts := conditionalLink.FindStringSubmatch(link)
		if !slices.Contains(capabilities, backend.Capability(parts[2])) {
			return ""
		}
		return parts[1] + " />"
	})
}

// startTags returns what stands in for the script tag of a page's main module, which the splash runs.
func startTags(main, base string, capabilities []backend.Capability) (string, error) {
	_, modules, err := bundle(Files, main, chosenModules(capabilities)...)
	if err != nil {
		return "", err
	}
	var names []string
	for _, capability := range capabilities {
		names = append(names, string(capability))
	}
	urls := map[string]string{"main": base + main}
	for name, file := range vendored {
		urls[name] = base + file
	}
	imports, _ := json.Marshal(urls) // strings always encode
	tags := []string{
		`<meta name="capabilities" content="` + strings.Join(names, " ") + `" />`,
		`<script type="importmap">{"imports":` + string(imports) + `}</script>`,
	}
	for _, module := range modules {
		tags = append(tags, `<link rel="modulepreload" href="`+base+module+`" />`)
	}
	return strings.Join(tags, "\n    "), nil
}

// chosenModules returns the side of each choice that a server with these capabilities takes.
func chosenModules(capabilities []backend.Capability) []string {
	var modules []string
	for _, choice := range choices {
		if slices.Contains(capabilities, choice.capability) {
			modules = append(modules, choice.with)
		} else if choice.without != "" {
			modules = append(modules, choice.without)
		}
	}
	return modules
}
