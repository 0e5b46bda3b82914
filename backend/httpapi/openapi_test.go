package httpapi_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/auth"
	"ladder/backend/httpapi"
	"ladder/stages/e2e/stagetest"
)

func TestTheDocumentIsTrueToTheHandlers(t *testing.T) {
	stagetest.EachStage(t, "v2", func(t *testing.T, stage string) {
		regionMap := filepath.Join(t.TempDir(), "map.json")
		require.NoError(t, os.WriteFile(regionMap, []byte(`{"type": "FeatureCollection", "features": []}`), 0o600))
		c := newChecker(t, stagetest.Start(t, stage, stagetest.Screened, stagetest.Settings{"regions.map_file": regionMap}))
		c.compareWithRoutes()
		c.playEverything()
		assert.ElementsMatch(t, slices.Collect(maps.Keys(c.operations)), slices.Collect(maps.Keys(c.succeeded)),
			"the scenario must call every operation successfully")
		if stage == "v6" {
			c.compareWithTheEndpointsPage()
		}
	})
}

// roles gives the role that each security scheme proves.
var roles = map[string]auth.Role{
	"invitation": auth.Anonymous, "playerToken": auth.RolePlayer, "serverKey": auth.RoleServerKey, "adminToken": auth.RoleAdmin,
	"namedKey": auth.RoleAdmin,
}

func (c *checker) compareWithRoutes() {
	routes := slices.DeleteFunc(httpapi.Routes(), func(r httpapi.Route) bool { return r.Capability != "" && !c.can(r.Capability) })
	assert.Len(c.t, c.operations, len(routes), "an operation for each route, and an id for each operation")
	for _, route := range routes {
		var described *openapi3.Operation
		for _, operation := range c.operations {
			if route.Is(operation.Method, operation.Path) {
				described = operation.Operation
			}
		}
		if !assert.NotNil(c.t, described, "describe %s %s in backend/httpapi/openapi", route.Method, route.Path) {
			continue
		}
		assert.ElementsMatch(c.t, route.Parameters, queryParameters(described), "the query of %s", described.OperationID)
		var want, got []string
		for scheme := range c.document.Components.SecuritySchemes {
			if route.Needs == "" || roles[scheme].Has(route.Needs) {
				want = append(want, scheme)
			}
		}
		anonymous := len(*described.Security) == 0
		for _, choice := range *described.Security {
			got, anonymous = slices.AppendSeq(got, maps.Keys(choice)), anonymous || len(choice) == 0
		}
		switch {
		case described.OperationID == "getInvitee":
			want = []string{"invitation", "namedKey"}
		case route.Needs == "" && !slices.Contains(got, "adminToken"): // no credential changes the reply
			want = got
		default:
			assert.Equal(c.t, route.Needs == "", anonymous, described.OperationID)
		}
		assert.ElementsMatch(c.t, want, got, "the security of %s", described.OperationID)
	}
}

func queryParameters(operation *openapi3.Operation) []httpapi.Parameter {
	var parameters []httpapi.Parameter
	for _, ref := range operation.Parameters {
		if p := ref.Value; p.In == openapi3.ParameterInQuery {
			parameters = append(parameters, httpapi.Parameter{Name: p.Name, List: p.Schema.Value.Type.Is(openapi3.TypeArray)})
		}
	}
	return parameters
}

func apiPage(t *testing.T) string {
	page, err := os.ReadFile("../../docs/api.md")
	require.NoError(t, err)
	return string(page)
}

func (c *checker) compareWithTheEndpointsPage() {
	var want, got []string
	for _, operation := range c.operations {
		want = append(want, operation.Operation.Extensions["x-stage"].(string)+" "+operation.Method+" "+operation.Path)
	}
	for _, row := range regexp.MustCompile("(?m)^\\| (v\\d) \\| ([A-Z, ]+) \\| `(.+?)` \\|").FindAllStringSubmatch(apiPage(c.t), -1) {
		for method := range strings.SplitSeq(row[2], ", ") {
			got = append(got, row[1]+" "+method+" "+row[3])
		}
	}
	assert.ElementsMatch(c.t, want, got, "the endpoints in docs/api.md")
}

// definition finds an error's code in Go source, also behind the sheets package's shorthand.
var definition = regexp.MustCompile(`\b(?:(?:Define|mismatch)\([\w.]+, |invalid\()"(\w+)"`)

func TestTheAPIPageListsEveryErrorCode(t *testing.T) {
	defined := map[string]bool{}
	require.NoError(t, filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		for _, match := range definition.FindAllSubmatch(source, -1) {
			defined[string(match[1])] = true
		}
		return err
	}))
	require.Contains(t, defined, "sheet_empty")

	listed := map[string]bool{}
	for _, row := range regexp.MustCompile(`(?m)^\| \d{3} \|(.+?)\|`).FindAllStringSubmatch(apiPage(t), -1) {
		for code := range strings.SplitSeq(row[1], ",") {
			listed[strings.Trim(code, "` ")] = true
		}
	}
	assert.ElementsMatch(t, slices.Collect(maps.Keys(defined)), slices.Collect(maps.Keys(listed)), "the errors in docs/api.md")
}
