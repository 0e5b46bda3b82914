package httpapi

import (
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

//go:embed openapi/*.yaml
var sourceFiles embed.FS

// subjects names the files of the OpenAPI document, in the order in which it presents them.
var subjects = []string{
	"shared", "games", "scores", "boards", "users", "quiz", "streams", "contest", "corrections", "sheets",
	"regions", "friends", "screening", "shards", "server",
}

// source is the hand-written document, and the components that have been taken from it.
type source struct {
	files      []*yaml.Node
	names      map[*yaml.Node]component
	components object
	err        error
}

type component struct{ section, name string }

func readSource() (*source, error) {
	// As the items of one list, the files share their anchors.
	var list strings.Builder
	for _, subject := range subjects {
		text, err := sourceFiles.ReadFile("openapi/" + subject + ".yaml")
		if err != nil {
			return nil, err
		}
		list.WriteString("\n-" + strings.ReplaceAll("\n"+string(text), "\n", "\n  "))
	}
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(list.String()), &root); err != nil {
		return nil, err
	}
	s := &source{files: root.Content[0].Content, names: map[*yaml.Node]component{}}
	for _, file := range s.files {
		for _, section := range []string{"schemas", "parameters", "responses"} {
			for name, node := range members(child(file, section)) {
				s.names[node] = component{section, name}
			}
		}
	}
	return s, nil
}

// members ranges over a YAML mapping, which may be nil.
func members(mapping *yaml.Node) func(func(string, *yaml.Node) bool) {
	return func(yield func(string, *yaml.Node) bool) {
		for i := 0; mapping != nil && i < len(mapping.Content) && yield(mapping.Content[i].Value, mapping.Content[i+1]); {
			i += 2
		}
	}
}

func child(mapping *yaml.Node, name string) *yaml.Node {
	for key, node := range members(mapping) {
		if key == name {
			return node
		}
	}
	return nil
}

// value turns YAML into what marshals as JSON.
func (s *source) value(node *yaml.Node) any {
	switch node.Kind {
	case yaml.AliasNode:
		if _, named := s.names[node.Alias]; named {
			return s.reference(node.Alias)
		}
		return s.value(node.Alias)
	case yaml.MappingNode:
		return s.object(node)
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			items[i] = s.value(item)
		}
		return items
	default:
		var scalar any
		if err := node.Decode(&scalar); err != nil {
			s.err = err
		}
		return scalar
	}
}

func (s *source) object(mapping *yaml.Node) *object {
	o := new(object)
	for key, node := range members(mapping) {
		o.set(key, s.value(node))
	}
	return o
}

// reference takes a component into the document, and returns a $ref to it.
func (s *source) reference(node *yaml.Node) any {
	c := s.names[node]
	if section := s.components.within(c.section); section.get(c.name) == nil {
		section.set(c.name, s.value(node))
	}
	return map[string]string{"$ref": "#/components/" + c.section + "/" + c.name}
}

// object is a JSON object that keeps its members in order, as a reader wants them.
type object struct {
	keys   []string
	values map[string]any
}

func (o *object) get(key string) any { return o.values[key] }

func (o *object) set(key string, value any) {
	if o.values == nil {
		o.values = map[string]any{}
	}
	if !slices.Contains(o.keys, key) {
		o.keys = append(o.keys, key)
	}
	o.values[key] = value
}

// within returns a member that is an object, adding it if need be.
func (o *object) within(key string) *object {
	if o.get(key) == nil {
		o.set(key, new(object))
	}
	return o.get(key).(*object)
}

func (o *object) MarshalJSON() ([]byte, error) {
	parts := make([]string, len(o.keys))
	for i, key := range o.keys {
		member, err := json.Marshal(map[string]any{key: o.values[key]})
		if err != nil {
			return nil, err
		}
		parts[i] = string(member[1 : len(member)-1])
	}
	return fmt.Appendf(nil, "{%s}", strings.Join(parts, ",")), nil
}
