package httpapi_test

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/stages/e2e/stagetest"
)

// checker calls operations by their ids, and holds each request and reply to the served document.
type checker struct {
	t            *testing.T
	server       *stagetest.Server
	document     *openapi3.T
	operations   map[string]*routers.Route
	capabilities []any
	succeeded    map[string]bool
}

func newChecker(t *testing.T, s *stagetest.Server) *checker {
	document, err := openapi3.NewLoader().LoadFromData(s.Get("/api/openapi.json").OK().Body)
	require.NoError(t, err)
	require.NoError(t, document.Validate(t.Context()))
	c := &checker{
		t: t, server: s, document: document, operations: map[string]*routers.Route{}, succeeded: map[string]bool{},
		capabilities: s.Get("/api/capabilities").Value("capabilities").([]any),
	}
	for path, item := range document.Paths.Map() {
		for method, operation := range item.Operations() {
			c.operations[operation.OperationID] = &routers.Route{Spec: document, Path: path, PathItem: item, Method: method, Operation: operation}
		}
	}
	return c
}

func (c *checker) can(capability backend.Capability) bool {
	return slices.Contains(c.capabilities, any(string(capability)))
}

// with replaces the document's examples: a parameter by its name, the body by "body", and the
// credential by "as". Without "as" a call has the admin token, unless its operation is open to anyone.
// "messages" is how many of a stream's to check.
type with map[string]any

// ok makes a call that must succeed, and returns its JSON. Of a stream, that is the first message.
func (c *checker) ok(id string, changes ...with) stagetest.Object {
	c.t.Helper()
	status, reply := c.call(id, changes)
	require.Less(c.t, status, http.StatusMultipleChoices, "%s answered %v", id, reply)
	c.succeeded[id] = true
	return reply
}

// fails makes a call that must be refused with a code, which the document must mention.
func (c *checker) fails(id string, status int, code string, changes ...with) {
	c.t.Helper()
	got, reply := c.call(id, changes)
	require.Equal(c.t, status, got, "%s answered %v", id, reply)
	assert.Equal(c.t, code, reply["error"].(stagetest.Object)["code"], id)
	assert.Contains(c.t, *c.operations[id].Operation.Responses.Status(status).Value.Description, "`"+code+"`", id)
}

func isAdminToken(choice openapi3.SecurityRequirement) bool {
	_, found := choice["adminToken"]
	return found
}

func (c *checker) call(id string, changes []with) (int, stagetest.Object) {
	c.t.Helper()
	require.NotNil(c.t, c.operations[id], "there is no operation %s", id)
	given := with{}
	for _, change := range changes {
		maps.Copy(given, change)
	}
	input, body := c.request(c.operations[id], given)
	client := c.server.Client
	if credential, ok := given["as"].(string); ok && credential != "" {
		client = client.As(credential)
	} else if !ok && slices.ContainsFunc(*input.Route.Operation.Security, isAdminToken) {
		client = client.Admin()
	}
	if input.Route.Operation.Responses.Status(http.StatusSwitchingProtocols) != nil {
		client = client.With("Connection", "Upgrade").With("Upgrade", "websocket").
			With("Sec-WebSocket-Version", "13").With("Sec-WebSocket-Key", "MDEyMzQ1Njc4OWFiY2RlZg==")
	}
	response, err := client.Open(input.Route.Method, input.Request.URL.String(), body)
	require.NoError(c.t, err)
	defer response.Body.Close()
	if response.StatusCode < http.StatusBadRequest {
		require.NoError(c.t, openapi3filter.ValidateRequest(c.t.Context(), input), "the request of %s", id)
		if content := input.Route.Operation.RequestBody; content != nil && content.Value.Content.Get("application/json") != nil {
			c.checkJSON("the request of "+id, content.Value.Content.Get("application/json").Schema.Value, body)
		}
	}
	messages := 1
	if more, ok := given["messages"].(int); ok {
		messages = more
	}
	return response.StatusCode, c.checkReply(input, response, messages)
}

// request fills in an operation from its examples.
func (c *checker) request(route *routers.Route, given with) (*openapi3filter.RequestValidationInput, []byte) {
	path, query, inPath := route.Path, url.Values{}, map[string]string{}
	known := []string{"as", "body", "messages"}
	for _, ref := range route.Operation.Parameters {
		parameter := ref.Value
		known = append(known, parameter.Name)
		value, changed := given[parameter.Name]
		if !changed {
			value = parameter.Example
		}
		values, isList := value.([]any)
		if !isList && value != nil {
			values = []any{value}
		}
		for _, value := range values {
			if text := fmt.Sprint(value); parameter.In == openapi3.ParameterInPath {
				path, inPath[parameter.Name] = strings.Replace(path, "{"+parameter.Name+"}", url.PathEscape(text), 1), text
			} else {
				query.Add(parameter.Name, text)
			}
		}
	}
	require.Subset(c.t, known, slices.Collect(maps.Keys(given)), "the parameters of %s", route.Operation.OperationID)

	var body []byte
	header := http.Header{}
	if ref := route.Operation.RequestBody; ref != nil {
		if sheet := ref.Value.Content["text/csv"]; sheet != nil {
			header.Set("Content-Type", "text/csv")
			body = []byte(sheet.Example.(string))
		} else if ref.Value.Content["application/octet-stream"] != nil {
			header.Set("Content-Type", "application/octet-stream")
		} else {
			header.Set("Content-Type", "application/json")
			body, _ = json.Marshal(ref.Value.Content["application/json"].Example) // it came from JSON
		}
	}
	if text, changed := given["body"].(string); changed {
		body = []byte(text)
	}
	request, err := http.NewRequestWithContext(c.t.Context(), route.Method, path+"?"+query.Encode(), bytes.NewReader(body))
	require.NoError(c.t, err)
	request.Header = header
	return &openapi3filter.RequestValidationInput{
		Request: request, PathParams: inPath, Route: route,
		Options: &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, SkipSettingDefaults: true},
	}, body
}

// checkReply checks the status, the headers and the body, or so many messages of a stream.
func (c *checker) checkReply(input *openapi3filter.RequestValidationInput, response *http.Response, messages int) (first stagetest.Object) {
	c.t.Helper()
	what := fmt.Sprintf("the %d of %s", response.StatusCode, input.Route.Operation.OperationID)
	require.NoError(c.t, openapi3filter.ValidateResponse(c.t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: response.StatusCode, Header: response.Header,
		Options: &openapi3filter.Options{IncludeResponseStatus: true, ExcludeResponseBody: true},
	}), what)
	if response.StatusCode == http.StatusSwitchingProtocols {
		return nil
	}
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	media := input.Route.Operation.Responses.Status(response.StatusCode).Value.Content[mediaType]
	require.NotNil(c.t, media, "%s is %s", what, mediaType)
	var bodies [][]byte
	if mediaType == "text/event-stream" {
		for lines := bufio.NewReader(response.Body); len(bodies) < messages; {
			line, err := lines.ReadBytes('\n')
			require.NoError(c.t, err, what)
			if data, ok := bytes.CutPrefix(line, []byte("data: ")); ok {
				bodies = append(bodies, data)
			}
		}
	} else {
		body, err := io.ReadAll(response.Body)
		require.NoError(c.t, err, what)
		switch mediaType {
		case "application/x-ndjson":
			bodies = slices.Collect(bytes.Lines(body))
		case "application/json":
			bodies = [][]byte{body}
		}
	}
	for _, body := range slices.Backward(bodies) {
		first, _ = c.checkJSON(what, media.Schema.Value, body).(stagetest.Object)
	}
	return first
}

func (c *checker) checkJSON(what string, schema *openapi3.Schema, body []byte) (value any) {
	c.t.Helper()
	require.NoError(c.t, json.Unmarshal(body, &value), what)
	assert.NoError(c.t, schema.VisitJSON(value, openapi3.EnableFormatValidation()), what)
	assert.Empty(c.t, undocumented(schema, value, ""), "undocumented fields in %s", what)
	return value
}

// undocumented lists the fields of a value that its schema does not mention. The document itself
// leaves objects open, so that a generated client survives a new field.
func undocumented(schema *openapi3.Schema, value any, path string) (fields []string) {
	parts := partsOf(schema, value)
	switch value := value.(type) {
	case []any:
		for _, part := range parts {
			for i := 0; part.Items != nil && i < len(value); i++ {
				fields = append(fields, undocumented(part.Items.Value, value[i], path+"[]")...)
			}
		}
	case stagetest.Object:
		for name, member := range value {
			var described *openapi3.SchemaRef
			free := false
			for _, part := range parts {
				described = cmp.Or(described, part.Properties[name], part.AdditionalProperties.Schema)
				free = free || part.AdditionalProperties.Has != nil && *part.AdditionalProperties.Has
			}
			if described != nil {
				fields = append(fields, undocumented(described.Value, member, path+"."+name)...)
			} else if !free {
				fields = append(fields, path+"."+name)
			}
		}
	}
	return fields
}

// partsOf lists a schema with all those within it that apply to the same value.
func partsOf(schema *openapi3.Schema, value any) []*openapi3.Schema {
	parts := []*openapi3.Schema{schema}
	for _, part := range slices.Concat(schema.AllOf, schema.OneOf) {
		if slices.Contains(schema.AllOf, part) || part.Value.VisitJSON(value) == nil {
			parts = append(parts, partsOf(part.Value, value)...)
		}
	}
	return parts
}

func TestTheCheckerNoticesAnUndocumentedField(t *testing.T) {
	entry := openapi3.NewObjectSchema().WithProperty("rank", openapi3.NewIntegerSchema())
	board := openapi3.NewAllOfSchema(openapi3.NewObjectSchema().WithProperty("entries", openapi3.NewArraySchema().WithItems(entry)))
	value := stagetest.Object{"entries": []any{stagetest.Object{"rank": 1.0, "secret": "x"}}}
	assert.Equal(t, []string{".entries[].secret"}, undocumented(board, value, ""))
}
