package static

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// namespace tells esbuild that a file is not on the disk. It writes this before each file's name.
const namespace = "static"

// vendored maps the packages that modules import by name to their files.
var vendored = map[string]string{
	"preact":       "vendor/preact/preact.js",
	"preact/hooks": "vendor/preact/hooks.js",
	"htm":          "vendor/htm/htm.js",
}

// bundle returns a module and all that it imports as one script, which is not minified, and the names
// of the modules in it. It follows an import() call only if that loads one of the chosen modules.
func bundle(files fs.FS, main string, chosen ...string) (script string, modules []string, err error) {
	result := esbuild.Build(esbuild.BuildOptions{
		EntryPoints: []string{main},
		Bundle:      true,
		Metafile:    true,
		Format:      esbuild.FormatESModule,
		Charset:     esbuild.CharsetUTF8, // or Chinese would be written as escapes
		Plugins:     []esbuild.Plugin{readFrom(files, chosen)},
	})
	if len(result.Errors) > 0 {
		if cause, ok := result.Errors[0].Detail.(error); ok { // a file could not be read
			return "", nil, fmt.Errorf("bundle %s: %w", main, cause)
		}
		messages := esbuild.FormatMessages(result.Errors, esbuild.FormatMessagesOptions{})
		return "", nil, fmt.Errorf("bundle %s: %s", main, messages[0])
	}
	var metafile struct{ Inputs map[string]any }
	if err := json.Unmarshal([]byte(result.Metafile), &metafile); err != nil {
		return "", nil, fmt.Errorf("list the imports of %s: %w", main, err)
	}
	for _, input := range slices.Sorted(maps.Keys(metafile.Inputs)) {
		modules = append(modules, strings.TrimPrefix(input, namespace+":"))
	}
	return string(result.OutputFiles[0].Contents), modules, nil
}

// readFrom makes esbuild find modules in files. It leaves out what import() loads, except for chosen.
func readFrom(files fs.FS, chosen []string) esbuild.Plugin {
	return esbuild.Plugin{Name: namespace, Setup: func(plugin esbuild.PluginBuild) {
		plugin.OnResolve(esbuild.OnResolveOptions{Filter: ".*"}, func(args esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
			name, isPackage := vendored[args.Path]
			if !isPackage {
				name = path.Join(path.Dir(args.Importer), args.Path)
			}
			if args.Kind == esbuild.ResolveJSDynamicImport && !slices.Contains(chosen, name) {
				return esbuild.OnResolveResult{External: true}, nil
			}
			return esbuild.OnResolveResult{Path: name, Namespace: namespace}, nil
		})
		plugin.OnLoad(esbuild.OnLoadOptions{Filter: ".*"}, func(args esbuild.OnLoadArgs) (esbuild.OnLoadResult, error) {
			code, err := readText(files, args.Path)
			return esbuild.OnLoadResult{Contents: &code}, err
		})
	}}
}
