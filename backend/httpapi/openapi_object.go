package httpapi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// object is a YAML mapping that marshals as a JSON object. Unlike a map it keeps its members in order,
// so the reference page shows operations and fields as they were written.
type object struct {
	keys   []string
	values map[string]any
}

func newObject() *object { return &object{values: map[string]any{}} }

func (o *object) get(key string) any { return o.values[key] }

func (o *object) set(key string, value any) {
	if !slices.Contains(o.keys, key) {
		o.keys = append(o.keys, key)
	}
	o.values[key] = value
}

// within returns a member that is an object, adding it if need be.
func (o *object) within(key string) *object {
	if o.get(key) == nil {
		o.set(key, newObject())
	}
	return o.get(key).(*object)
}

// mergeSections adds the members of each object in other to the object of the same name.
func (o *object) mergeSections(other *object) {
	for _, section := range other.keys {
		members := other.within(section)
		for _, name := range members.keys {
			o.within(section).set(name, members.get(name))
		}
	}
}

// decodeYAML returns an *object, a []any or a scalar.
func decodeYAML(node *yaml.Node) any {
	switch node.Kind {
	case yaml.MappingNode:
		mapping := newObject()
		for pair := range slices.Chunk(node.Content, 2) {
			mapping.set(pair[0].Value, decodeYAML(pair[1]))
		}
		return mapping
	case yaml.SequenceNode:
		items := []any{}
		for _, child := range node.Content {
			items = append(items, decodeYAML(child))
		}
		return items
	default:
		var scalar any
		_ = node.Decode(&scalar) // any can hold every scalar
		return scalar
	}
}

func (o *object) MarshalJSON() ([]byte, error) {
	var members [][]byte
	for _, key := range o.keys {
		name, _ := json.Marshal(key) // strings always encode
		value, err := json.Marshal(o.get(key))
		if err != nil {
			return nil, err
		}
		members = append(members, fmt.Appendf(nil, "%s:%s", name, value))
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}
