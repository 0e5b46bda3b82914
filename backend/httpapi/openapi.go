package httpapi

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"ladder/backend"
	"ladder/backend/auth"
)

//go:embed openapi/*.yaml
var openAPIFiles embed.FS

// subjects names the files that hold operations, in the order in which the document presents them.
var subjects = []string{
	"games", "scores", "boards", "groups", "users", "recovery", "quiz", "streams", "contest", "logo", "players", "corrections", "sheets",
	"regions", "friends", "screening", "shards", "limits", "results", "webhooks", "keys", "trail", "server",
}

func (a *api) openAPI(*request) (any, error) {
	document, err := a.document()
	return json.RawMessage(document), err
}

// buildDocument returns the OpenAPI description of the running stage: shared.yaml, with the components
// of every subject, and the operations and credentials that the stage has.
func (a *api) buildDocument() ([]byte, error) {
	document, err := readSubject("shared")
	if err != nil {
		return nil, err
	}
	document.within("info").set("version", a.options.Stage)
	schemes := document.within("components").within("securitySchemes")
	schemes.keys = slices.DeleteFunc(schemes.keys, func(name string) bool {
		needs, _ := schemes.within(name).get("x-capability").(string)
		return !a.has(backend.Capability(needs))
	})

	var tags []any
	for _, subject := range subjects {
		file, err := readSubject(subject)
		if err != nil {
			return nil, err
		}
		document.within("components").mergeSections(file.within("components"))
		if a.addOperations(document.within("paths"), file, schemes.keys) {
			tags = append(tags, file.get("tag"))
		}
	}
	document.set("tags", tags)
	suitGenerators(document)
	return json.Marshal(document)
}

func readSubject(subject string) (*object, error) {
	text, err := openAPIFiles.ReadFile("openapi/" + subject + ".yaml")
	if err != nil {
		return nil, err
	}
	var file yaml.Node
	if err := yaml.Unmarshal(text, &file); err != nil {
		return nil, fmt.Errorf("parse openapi/%s.yaml: %w", subject, err)
	}
	return decodeYAML(file.Content[0]).(*object), nil
}

// addOperations adds those of a file's operations that the stage has, and reports whether there are any.
func (a *api) addOperations(paths, file *object, schemes []string) (found bool) {
	routes := slices.DeleteFunc(a.routes(), func(r Route) bool { return !a.has(r.Capability) })
	for _, path := range file.within("paths").keys {
		item := file.within("paths").within(path)
		for _, method := range item.keys {
			i := slices.IndexFunc(routes, func(r Route) bool { return r.Is(method, path) })
			if i < 0 {
				continue
			}
			operation := item.within(method)
			operation.set("tags", []any{file.within("tag").get("name")})
			operation.set("x-stage", cmp.Or(a.options.StageOf(routes[i].Capability), a.options.StageOf(backend.CanOffline)))
			dropLaterCredentials(operation, schemes)
			addNamedKeys(operation, routes[i])
			addRefusals(operation, routes[i])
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
func dropLaterCredentials(operation *object, schemes []string) {
	choices, _ := operation.get("security").([]any)
	operation.set("security", slices.DeleteFunc(choices, func(choice any) bool {
		return slices.ContainsFunc(choice.(*object).keys, func(scheme string) bool { return !slices.Contains(schemes, scheme) })
	}))
}

// addNamedKeys says which of them an operation takes. A read that needs no credential takes one for a private game.
func addNamedKeys(operation *object, route Route) {
	choices := operation.get("security").([]any)
	if len(choices) == 0 && route.findGame == nil {
		return
	}
	if len(choices) == 0 {
		choices = append(choices, newObject())
	}
	namedKey := newObject()
	namedKey.set("namedKey", []any{})
	operation.set("security", append(choices, namedKey))
	if route.Needs != "" {
		lacks := func(role auth.Role) bool { return !role.Has(route.Needs) }
		operation.set("x-roles", slices.DeleteFunc(slices.Clone(auth.KeyRoles), lacks))
	}
}

// addRefusals adds the errors that follow from an operation's shape, unless it describes them itself.
func addRefusals(operation *object, route Route) {
	responses := operation.within("responses")
	for _, refusal := range []struct {
		status, name string
		applies      bool
	}{
		{"400", "BadInput", true},
		{"401", "Unauthorized", true},
		{"403", "Forbidden", route.Needs != "" || route.findGame != nil},
		{"413", "TooLarge", operation.get("requestBody") != nil},
		{"429", "Limited", route.Needs == "" || route.Needs == auth.Play},
		{"503", "Unavailable", true},
	} {
		if refusal.applies && responses.get(refusal.status) == nil {
			responses.within(refusal.status).set("$ref", "#/components/responses/"+refusal.name)
		}
	}
	slices.Sort(responses.keys)
}
