package stagetest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Reply is a server's answer. Its checks end the test when they fail, and return it for the next.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte

	t       testing.TB
	request string
}

func (r *Reply) String() string {
	return fmt.Sprintf("%s answered %d %.2000s", r.request, r.Status, r.Body)
}

// Is checks the status.
func (r *Reply) Is(status int) *Reply {
	r.t.Helper()
	require.Equal(r.t, status, r.Status, r)
	return r
}

// OK checks that the status is 200.
func (r *Reply) OK() *Reply {
	r.t.Helper()
	return r.Is(http.StatusOK)
}

// Fails checks the status and the error's code.
func (r *Reply) Fails(status int, code string) *Reply {
	r.t.Helper()
	require.Equal(r.t, code, r.Is(status).Text("error.code"), r)
	return r
}

// Has checks the body against a JSON pattern. The body's objects may have more fields than the
// pattern's; lists must be as long, and numbers have the same digits.
func (r *Reply) Has(pattern string, args ...any) *Reply {
	r.t.Helper()
	want := r.parse(fmt.Appendf(nil, pattern, args...))
	require.Equal(r.t, want, narrow(r.parse(r.Body), want), r)
	return r
}

// narrow drops from a JSON value the fields that a pattern does not mention.
func narrow(value, pattern any) any {
	switch value := value.(type) {
	case Object:
		if fields, ok := pattern.(Object); ok {
			for name := range value {
				if _, mentioned := fields[name]; mentioned {
					value[name] = narrow(value[name], fields[name])
				} else {
					delete(value, name)
				}
			}
		}
	case []any:
		items, _ := pattern.([]any)
		for i := range min(len(value), len(items)) {
			value[i] = narrow(value[i], items[i])
		}
	}
	return value
}

func (r *Reply) parse(text []byte) (value any) {
	r.t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	require.NoError(r.t, decoder.Decode(&value), "%s is not JSON; %s", text, r)
	return value
}

// Into decodes the body.
func (r *Reply) Into(target any) {
	r.t.Helper()
	require.NoError(r.t, json.Unmarshal(r.Body, target), r)
}

// Value returns the part of the body at a path such as "entries.0.name", or nil if there is none.
// Numbers are json.Number.
func (r *Reply) Value(path string) any {
	r.t.Helper()
	return descend(r.parse(r.Body), path)
}

func descend(value any, path string) any {
	for step := range strings.SplitSeq(path, ".") {
		items, _ := value.([]any)
		if index, err := strconv.Atoi(step); err == nil && index < len(items) {
			value = items[index]
		} else {
			fields, _ := value.(Object)
			value = fields[step]
		}
	}
	return value
}

// Text returns a Value as text, or "-" if it is null or absent.
func (r *Reply) Text(path string) string {
	r.t.Helper()
	return text(r.Value(path))
}

func text(value any) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprint(value)
}

// List returns a line for each item of a list, made of some of its fields as Text gives them.
func (r *Reply) List(path string, fields ...string) []string {
	r.t.Helper()
	items, ok := r.Value(path).([]any)
	require.True(r.t, ok, "there is no list %q; %s", path, r)
	lines := make([]string, len(items))
	for i, item := range items {
		words := make([]string, len(fields))
		for j, field := range fields {
			words[j] = text(descend(item, field))
		}
		lines[i] = strings.Join(words, " ")
	}
	return lines
}

// Ranks checks that the reply is a board with exactly these entries, each written "RANK NAME SCORE".
func (r *Reply) Ranks(entries ...string) *Reply {
	r.t.Helper()
	require.Equal(r.t, append([]string{}, entries...), r.OK().List("entries", "rank", "name", "score"), r)
	return r
}
