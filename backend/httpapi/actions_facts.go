package httpapi

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/trail"
)

// facts are the values, by name, from which an action picks what its entry keeps.
type facts map[string]any

// note copies the facts that an action keeps into its entry. The first source that has one gives it.
func (a action) note(entry *trail.Entry, sources ...facts) {
	for _, fact := range a.facts {
		from, name, isRenamed := strings.Cut(fact, " as ")
		if !isRenamed {
			name = from
		}
		for _, source := range sources {
			if value := source.get(from); value != nil {
				entry.Note(name, value)
				break
			}
		}
	}
}

// nameFor returns the name of the act that has this body.
func (a action) nameFor(body facts) string {
	switch body[a.flag] {
	case true:
		return a.ifTrue
	case false:
		return a.ifFalse
	default:
		return a.name
	}
}

// get takes "LIST.FIELD" for that field of each of a list's objects.
func (f facts) get(name string) any {
	name, field, isOfItems := strings.Cut(name, ".")
	items, isList := f[name].([]any)
	if !isOfItems || !isList {
		return f[name]
	}
	values := make([]any, len(items))
	for i, item := range items {
		object, _ := item.(map[string]any)
		values[i] = object[field]
	}
	return values
}

// parameterFacts are what is known of a request before its handler runs.
func parameterFacts(r *request) facts {
	found := facts{}
	for name, values := range r.query.Values {
		found[name] = values[0]
	}
	for _, name := range r.echo.ParamNames() {
		if value := r.param(name); isPlausible(name, value) {
			found[name] = value
		}
	}
	return found
}

// isPlausible keeps a credential off the disk when someone gives it in place of its id or its name.
func isPlausible(parameter, value string) bool {
	switch parameter {
	case "id", "event":
		return backend.IsID(value)
	case "name":
		return slices.Contains(auth.SecretNames, value)
	default:
		return true
	}
}

// bodyFacts are the fields of the JSON body that a handler has accepted, if it has.
func bodyFacts(r *request) facts {
	found := decodeFacts(r.body)
	var names []any
	for _, name := range slices.Sorted(maps.Keys(found)) {
		names = append(names, name)
	}
	if names != nil {
		found["fields"] = names
	}
	return found
}

func replyFacts(reply any) facts {
	encoded, _ := encode(reply) // a reply that cannot be encoded fails when it is sent
	return decodeFacts(encoded)
}

// decodeFacts reads a valid object as a handler's decoder does: "Banned" is "banned", and of two such fields
// the last counts. Otherwise a body could do one thing and be recorded as another.
func decodeFacts(object []byte) facts {
	found := facts{}
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.UseNumber() // so that no digit of a score is lost
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return found
	}
	for decoder.More() {
		token, _ := decoder.Token()
		name, _ := token.(string)
		var value any
		if decoder.Decode(&value) != nil {
			break
		}
		found[strings.ToLower(strings.ToUpper(name))] = value // by way of upper case, a long s is an s too
	}
	return found
}
