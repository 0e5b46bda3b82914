package httpapi

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"
	"go.yaml.in/yaml/v3"

	"ladder/backend"
	"ladder/backend/auth"
)

//go:embed openapi/*.yaml
var openAPIFiles embed.FS

// subjects names the files that hold operations, in the order in which the document presents them.
var subjects = []string{
	"games", "scores", "boards", "users", "quiz", "streams", "contest", "corrections", "sheets",
	"regions", "friends", "screening", "shards", "server",
}

func (a *api) documentRoutes() []Route {
	document := sync.OnceValues(a.document)
	return []Route{public(http.MethodGet, "/api/openapi.json", func(c echo.Context) error {
		body, err := document()
		if err != nil {
			return err
		}
		return replyEncoded(c, http.StatusOK, body)
	})}
}

// document is the OpenAPI description of the running stage: shared.yaml, with the operations that the
// stage has and the components that they refer to.
func (a *api) document() ([]byte, error) {
	document, err := readSubject("shared")
	if err != nil {
		return nil, err
	}
	document.within("info").set("version", a.Stage)
	defined := document.within("components")
	schemes := a.securitySchemes(defined.within("securitySchemes"))

	var tags []any
	for _, subject := range subjects {
		file, err := readSubject(subject)
		if err != nil {
			return nil, err
		}
		mergeComponents(defined, file.within("components"))
		if a.addOperations(document.within("paths"), file, schemes) {
			tags = append(tags, file.get("tag"))
		}
	}
	document.set("tags", tags)

	used := newObject()
	used.set("securitySchemes", schemes)
	if err := copyReferenced(used, defined, document.get("paths")); err != nil {
		return nil, err
	}
	document.set("components", used)
	return json.Marshal(document)
}

func readSubject(subject string) (*object, error) {
	text, err := openAPIFiles.ReadFile("openapi/" + subject + ".yaml")
	if err != nil {
		return nil, err
	}
	file := newObject()
	if err := yaml.Unmarshal(text, file); err != nil {
		return nil, fmt.Errorf("parse openapi/%s.yaml: %w", subject, err)
	}
	return file, nil
}

func mergeComponents(to, from *object) {
	for _, section := range from.keys {
		components := from.within(section)
		for _, name := range components.keys {
			to.within(section).set(name, components.get(name))
		}
	}
}

// copyReferenced copies each component that value refers to, directly or through another component.
func copyReferenced(to, from *object, value any) error {
	var children []any
	switch value := value.(type) {
	case []any:
		children = value
	case *object:
		for _, key := range value.keys {
			children = append(children, value.get(key))
		}
		if ref, ok := value.get("$ref").(string); ok {
			section, name, _ := strings.Cut(strings.TrimPrefix(ref, "#/components/"), "/")
			component := from.within(section).get(name)
			if component == nil {
				return fmt.Errorf("no file in openapi defines %s", ref)
			}
			if to.within(section).get(name) == nil {
				to.within(section).set(name, component)
				children = append(children, component)
			}
		}
	}
	for _, child := range children {
		if err := copyReferenced(to, from, child); err != nil {
			return err
		}
	}
	return nil
}

// securitySchemes returns the schemes that the stage has.
func (a *api) securitySchemes(all *object) *object {
	schemes := newObject()
	for _, name := range all.keys {
		needs, _ := all.within(name).get("x-capability").(string)
		if needs == "" || a.has(backend.Capability(needs)) {
			schemes.set(name, all.get(name))
		}
	}
	return schemes
}

// addOperations adds those of a file's operations that the stage has, and reports whether there are any.
func (a *api) addOperations(paths, file, schemes *object) (found bool) {
	routes := slices.DeleteFunc(a.routes(), func(r Route) bool {
		return r.Capability != "" && !a.has(r.Capability)
	})
	for _, path := range file.within("paths").keys {
		item := file.within("paths").within(path)
		for _, method := range item.keys {
			i := slices.IndexFunc(routes, func(r Route) bool { return r.Is(method, path) })
			if i < 0 {
				continue
			}
			operation := item.within(method)
			operation.set("tags", []any{file.within("tag").get("name")})
			operation.set("x-stage", cmp.Or(a.StageOf(routes[i].Capability), a.StageOf(backend.CanOffline)))
			dropLaterCredentials(operation, schemes)
			addRefusals(operation, routes[i].Role)
			paths.within(path).set(method, operation)
			found = true
		}
	}
	return found
}

var parameterInPath = regexp.MustCompile(`:\w+|\{\w+\}`)

// Is reports whether the route has that method and path, whatever its parameters are called, and
// whether they are written :name or {name}.
func (r Route) Is(method, path string) bool {
	return strings.EqualFold(r.Method, method) &&
		parameterInPath.ReplaceAllString(r.Path, "*") == parameterInPath.ReplaceAllString(path, "*")
}

// dropLaterCredentials removes the security choices that need a scheme which the stage lacks.
func dropLaterCredentials(operation, schemes *object) {
	choices, _ := operation.get("security").([]any)
	operation.set("security", slices.DeleteFunc(choices, func(choice any) bool {
		return slices.ContainsFunc(choice.(*object).keys, func(scheme string) bool {
			return schemes.get(scheme) == nil
		})
	}))
}

// addRefusals adds the errors that follow from an operation's shape, unless it describes them itself.
func addRefusals(operation *object, role auth.Role) {
	responses, hasBody := operation.within("responses"), operation.get("requestBody") != nil
	for _, refusal := range []struct {
		status, name string
		applies      bool
	}{
		{"400", "BadInput", true},
		{"401", "Unauthorized", true},
		{"403", "Forbidden", role > auth.Anonymous},
		{"413", "TooLarge", hasBody},
		{"503", "Unavailable", true},
	} {
		if refusal.applies && responses.get(refusal.status) == nil {
			responses.within(refusal.status).set("$ref", "#/components/responses/"+refusal.name)
		}
	}
	slices.Sort(responses.keys)
}
