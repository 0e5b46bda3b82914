package static

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ladder/backend"
)

const splashFile = "splash/splash.html"

// vendored maps the packages that modules import by name to their files.
var vendored = map[string]string{
	"preact":       "vendor/preact/preact.js",
	"preact/hooks": "vendor/preact/hooks.js",
	"htm":          "vendor/htm/htm.js",
}

var (
	conditionalLink = regexp.MustCompile(`(<link [^>]*) data-needs="(\w+)" />`)
	// Imports in JSDoc have no semicolon, and so do not match.
	plainImport       = regexp.MustCompile(` from "([^"]+)";`)
	conditionalImport = regexp.MustCompile(`can\("(\w+)"\)\s+\? (?:await )?import\("([^"]+)"\)\s+: (?:import\("([^"]+)"\))?`)
)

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
	a := assembler{inliner{files: Files, seen: map[string]bool{}}, base, capabilities}
	page := conditionalLink.ReplaceAllStringFunc(a.read(name), func(link string) string {
		if parts := conditionalLink.FindStringSubmatch(link); a.can(parts[2]) {
			return parts[1] + " />"
		}
		return ""
	})
	page = replaceLinks(a.withStyles(page, name), name, scriptTag, a.head)
	splash := a.withScript(a.withStyles(a.read(splashFile), splashFile), splashFile)
	page = strings.Replace(page, "<body>", "<body>\n"+splash, 1)
	if a.err != nil {
		return nil, fmt.Errorf("assemble %s: %w", name, a.err)
	}
	return []byte(page), nil
}

type assembler struct {
	inliner
	base         string
	capabilities []backend.Capability
}

func (a *assembler) can(capability string) bool {
	return slices.Contains(a.capabilities, backend.Capability(capability))
}

// head returns what stands in for the script tag of a page's main module, which the splash runs.
func (a *assembler) head(main string) string {
	var names []string
	for _, capability := range a.capabilities {
		names = append(names, string(capability))
	}
	urls := map[string]string{"main": a.base + main}
	for name, file := range vendored {
		urls[name] = a.base + file
	}
	imports, _ := json.Marshal(urls) // strings always encode
	tags := []string{
		`<meta name="capabilities" content="` + strings.Join(names, " ") + `" />`,
		`<script type="importmap">{"imports":` + string(imports) + `}</script>`,
	}
	for _, module := range a.graph(main) {
		tags = append(tags, `<link rel="modulepreload" href="`+a.base+module+`" />`)
	}
	return strings.Join(tags, "\n    ")
}

// graph lists main and every module that it needs in order to start.
func (a *assembler) graph(main string) []string {
	modules := []string{main}
	for i := 0; i < len(modules); i++ {
		for _, specifier := range a.importsOf(modules[i]) {
			file, isPackage := vendored[specifier]
			if !isPackage {
				file = path.Join(path.Dir(modules[i]), specifier)
			}
			if !slices.Contains(modules, file) {
				modules = append(modules, file)
			}
		}
	}
	return modules
}

// importsOf lists a module's plain imports, and the branch taken of each `can("x") ? import(…) : …`.
// Any other import() is left until it is called.
func (a *assembler) importsOf(module string) []string {
	code := a.read(module)
	var specifiers []string
	for _, match := range plainImport.FindAllStringSubmatch(code, -1) {
		specifiers = append(specifiers, match[1])
	}
	for _, match := range conditionalImport.FindAllStringSubmatch(code, -1) {
		if capability, with, without := match[1], match[2], match[3]; a.can(capability) {
			specifiers = append(specifiers, with)
		} else if without != "" {
			specifiers = append(specifiers, without)
		}
	}
	return specifiers
}
