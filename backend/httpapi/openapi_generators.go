package httpapi

import (
	"slices"
	"strings"
)

// sectionSuffixes keep the names of components apart. The files may call a schema, a parameter and a
// response all Game, but a generator makes a type of each in one package.
var sectionSuffixes = map[string]string{"parameters": "Parameter", "responses": "Reply"}

// suitGenerators adds to the document what a client's generator needs, so that no file has to repeat it.
func suitGenerators(document *object) {
	components := document.within("components")
	for section, suffix := range sectionSuffixes {
		renamed := newObject()
		for _, name := range components.within(section).keys {
			renamed.set(name+suffix, components.within(section).get(name))
		}
		components.set(section, renamed)
	}
	eachObject(document, func(o *object) {
		followRename(o)
		// A bare number becomes a 32-bit float, which rounds a score of more than seven digits.
		if o.get("type") == "number" {
			o.set("format", "double")
		}
		omitUnsetProperties(o)
	})
}

// followRename gives a reference the suffix that its component has gained.
func followRename(o *object) {
	reference, _ := o.get("$ref").(string)
	for section, suffix := range sectionSuffixes {
		if strings.HasPrefix(reference, "#/components/"+section+"/") {
			o.set("$ref", reference+suffix)
		}
	}
}

// omitUnsetProperties keeps a Go client from sending null for each optional property that it was not
// given. Otherwise renaming a game would also clear its bounds and its closing time.
func omitUnsetProperties(schema *object) {
	properties, ok := schema.get("properties").(*object)
	if !ok {
		return
	}
	required, _ := schema.get("required").([]any)
	for name, value := range properties.values {
		property, ok := value.(*object)
		if ok && property.get("nullable") == true && !slices.Contains(required, any(name)) {
			property.set("x-omitempty", true)
		}
	}
}

// eachObject visits every object in a value, however deep.
func eachObject(value any, visit func(*object)) {
	switch value := value.(type) {
	case *object:
		visit(value)
		for _, member := range value.values {
			eachObject(member, visit)
		}
	case []any:
		for _, item := range value {
			eachObject(item, visit)
		}
	}
}
