package httpapi

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"
	"go.yaml.in/yaml/v3"

	"ladder/backend"
)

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

// document is the OpenAPI description of the running stage.
func (a *api) document() ([]byte, error) {
	s, err := readSource()
	if err != nil {
		return nil, err
	}
	shared, document := s.files[0], new(object)
	document.set("openapi", "3.0.3")
	document.set("info", s.object(child(shared, "info")))
	document.within("info").set("version", a.Stage)
	for name, scheme := range members(child(shared, "securitySchemes")) {
		if needs := child(scheme, "x-capability"); needs == nil || a.has(backend.Capability(needs.Value)) {
			s.components.within("securitySchemes").set(name, s.value(scheme))
		}
	}
	var tags []any
	for _, file := range s.files {
		if a.addOperations(s, file, document.within("paths")) {
			tags = append(tags, s.value(child(file, "tag")))
		}
	}
	document.set("tags", tags)
	document.set("components", &s.components)
	body, err := json.Marshal(document)
	return body, cmp.Or(s.err, err)
}

// addOperations adds those of a file's operations that the stage has, and reports whether there are any.
func (a *api) addOperations(s *source, file *yaml.Node, paths *object) (found bool) {
	routes := a.routes()
	for path, item := range members(child(file, "paths")) {
		for method, node := range members(item) {
			i := slices.IndexFunc(routes, func(r Route) bool { return r.Is(method, path) })
			if i < 0 || routes[i].Capability != "" && !a.has(routes[i].Capability) {
				continue
			}
			operation := s.object(node)
			operation.set("tags", []string{child(child(file, "tag"), "name").Value})
			operation.set("x-stage", cmp.Or(a.StageOf(routes[i].Capability), a.StageOf(backend.CanOffline)))
			s.dropLaterCredentials(operation)
			s.addRefusals(operation, routes[i].Role)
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

func (s *source) dropLaterCredentials(operation *object) {
	choices, _ := operation.get("security").([]any)
	operation.set("security", slices.DeleteFunc(choices, func(choice any) bool {
		return slices.ContainsFunc(choice.(*object).keys, func(scheme string) bool {
			return s.components.within("securitySchemes").get(scheme) == nil
		})
	}))
}

// addRefusals adds the errors that follow from an operation's shape, unless it describes them itself.
func (s *source) addRefusals(operation *object, role backend.Role) {
	responses, hasBody := operation.within("responses"), operation.get("requestBody") != nil
	for _, refusal := range []struct {
		status, name string
		applies      bool
	}{
		{"400", "BadInput", true},
		{"401", "Unauthorized", true},
		{"403", "Forbidden", role > backend.Anonymous},
		{"413", "TooLarge", hasBody},
		{"503", "Unavailable", true},
	} {
		if refusal.applies && responses.get(refusal.status) == nil {
			responses.set(refusal.status, s.reference(child(child(s.files[0], "responses"), refusal.name)))
		}
	}
	slices.Sort(responses.keys)
}
