package backend

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnErrorIsWordedForDevelopersPeopleAndForms(t *testing.T) {
	for _, c := range []struct {
		err                        *Error
		message, wording, labelled string
	}{
		{
			ErrRequired.On("game_name"),
			"game_name is required", "Title is required.", "“{label}” is required.",
		},
		{
			OutOfRange("score", 0, 100, "120"),
			"score must be from 0 to 100, not 120", "Score must be from 0 to 100, not 120.", "“{label}” must be from 0 to 100, not 120.",
		},
		{
			OutOfRange("time_spent", Seconds(1), Seconds(1e12), "0"),
			"time_spent must be from 0.001 to 1000000000, not 0", "Time spent must be at least 0.001.", "“{label}” must be at least 0.001.",
		},
		{
			OutOfRange("score", -5, Decimal{Units: 12345678901, Places: 4}, "1e999"),
			"score must be from -5 to 1234567.8901, not 1e999", "Score must be at most 1,234,567.8901.", "“{label}” must be at most 1,234,567.8901.",
		},
		{
			ErrNotOneOf.On("dimension", List("daily", "weekly"), "hourly"),
			`dimension must be one of daily, weekly, not "hourly"`,
			"The value is not one of the choices on offer.", "“{label}” is not one of the choices on offer.",
		},
		{
			ErrNotWhole.On("min_score", "5%").In("tiers", 1),
			"tiers[1]: min_score must be a whole number, not 5%",
			"Tiers, item 2: the lowest score must be a whole number, not 5%.", "“{label}”, item 2: the lowest score must be a whole number, not 5%.",
		},
		{ErrClosed, "the contest is closed", "The contest is closed.", ""},
	} {
		assert.Equal(t, []string{c.message, c.wording, c.labelled}, []string{c.err.Text.English, c.err.Wording().English, c.err.Labelled().English})
	}
	assert.Equal(t, "请填写“{label}”。", ErrRequired.On("game_name").Labelled().Chinese)
}

var (
	jargon      = regexp.MustCompile(`[a-z]_[a-z]|/api/|auth\.|Authorization|credential|endpoint|parameter|the body|IANA|凭证|接口|请求体|参数`)
	namesAField = regexp.MustCompile(`^[^%]*%(\[1\])?s`)
)

// TestEveryErrorHasWordsForPeople reads the source, so that it also covers errors that no test provokes.
func TestEveryErrorHasWordsForPeople(t *testing.T) {
	wordings, blaming := map[string][]string{}, map[string]bool{}
	inspectSource(t, func(node ast.Node) {
		if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
			// In Define(…).Plainly(…) the outer call has the words for people.
			if call, name := callIn(spec.Values[0]); slices.Contains([]string{"Define", "Plainly", "invalid"}, name) {
				wordings[spec.Names[0].Name] = literals(call.Args[len(call.Args)-2:])
			}
		}
		switch call, name := callIn(node); name {
		case "On":
			blaming[lastName(call.Fun.(*ast.SelectorExpr).X)] = true
		case "Plainly":
			assert.NotRegexp(t, jargon, strings.Join(literals(call.Args), " "))
		}
	})
	require.Contains(t, wordings, "errNoRows")
	require.Contains(t, blaming, "ErrRequired")
	for name, wording := range wordings {
		require.Len(t, wording, 2, name)
		assert.Regexp(t, `\p{Han}`, wording[1], name)
		for _, sentence := range wording {
			assert.NotRegexp(t, jargon, sentence, "%s needs Plainly", name)
			if blaming[name] {
				assert.Regexp(t, namesAField, sentence, "%s leaves no place for a form's label", name)
			}
		}
	}
}

// TestWhatAValueMustBeIsSaidPlainly covers the phrases that complete ErrBadValue.
func TestWhatAValueMustBeIsSaidPlainly(t *testing.T) {
	reworded, checked := map[ast.Node]bool{}, 0
	inspectSource(t, func(node ast.Node) {
		switch call, name := callIn(node); {
		case name == "Plainly":
			reworded[call.Fun.(*ast.SelectorExpr).X] = true
		case name == "On" && !reworded[node]:
			checked++
			assert.NotRegexp(t, jargon, strings.Join(literals(call.Args[1:]), " "))
		}
	})
	assert.Positive(t, checked)
}

// inspectSource visits every node of the backend's code, parents first.
func inspectSource(t *testing.T, visit func(ast.Node)) {
	require.NoError(t, filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		for node := range ast.Preorder(file) {
			visit(node)
		}
		return err
	}))
}

func callIn(node ast.Node) (*ast.CallExpr, string) {
	if call, ok := node.(*ast.CallExpr); ok {
		return call, lastName(call.Fun)
	}
	return nil, ""
}

func lastName(expression ast.Expr) string {
	switch named := expression.(type) {
	case *ast.Ident:
		return named.Name
	case *ast.SelectorExpr:
		return named.Sel.Name
	default:
		return ""
	}
}

func literals(expressions []ast.Expr) []string {
	var texts []string
	for _, expression := range expressions {
		for node := range ast.Preorder(expression) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				text, _ := strconv.Unquote(literal.Value)
				texts = append(texts, text)
			}
		}
	}
	return texts
}
