package httpapi

import (
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"ladder/backend"
)

var (
	errUnknownParameter = backend.Define(backend.Invalid, "unknown_field",
		"%.64q is not a query parameter of this request, which takes %s", "此请求没有查询参数 %.64q，可用的参数：%s")
	errRepeatedParameter = backend.Define(backend.Invalid, "invalid_value",
		"the query parameter %s may be given only once", "查询参数 %s 只能出现一次")
	errDateAlone = backend.Define(backend.Invalid, "required",
		"%s needs a dimension, such as dimension=daily", "%s 必须与 dimension 一起使用，例如 dimension=daily")
)

// Parameter is a query parameter that a route takes.
type Parameter struct {
	Name string
	List bool // it may be given more than once
}

// taking names query parameters that have one value each.
func (r Route) taking(names ...string) Route {
	for _, name := range names {
		r.Parameters = append(r.Parameters, Parameter{Name: name})
	}
	return r
}

// takingList names a query parameter that is repeated for each of its values.
func (r Route) takingList(name string) Route {
	r.Parameters = append(r.Parameters, Parameter{Name: name, List: true})
	return r
}

// checkQuery refuses a parameter that the handler would not read, since the caller would take the reply
// for the answer to another question. It reads only the names, and allocates nothing for a good query,
// because cached boards are served without parsing theirs.
func checkQuery(parameters []Parameter, next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		var seen uint64 // a bit for each of the parameters
		for pair := range strings.SplitSeq(c.Request().URL.RawQuery, "&") {
			name := nameOf(pair)
			if pair == "" || isIgnored(name) {
				continue
			}
			i := slices.IndexFunc(parameters, func(p Parameter) bool { return p.Name == name })
			if i < 0 {
				return blame(name, errUnknownParameter.With(name, namesOf(parameters)))
			}
			if seen&(1<<i) != 0 && !parameters[i].List {
				return blame(name, errRepeatedParameter.With(name))
			}
			seen |= 1 << i
		}
		return next(c)
	}
}

// nameOf returns the name in name=value, as it was sent if it does not unescape.
func nameOf(pair string) string {
	escaped, _, _ := strings.Cut(pair, "=")
	name, err := url.QueryUnescape(escaped)
	if err != nil {
		return escaped
	}
	return name
}

// isIgnored reports whether a parameter is there to defeat a cache, or to track a shared link.
func isIgnored(name string) bool {
	return strings.HasPrefix(name, "_") || strings.HasPrefix(name, "utm_")
}

func namesOf(parameters []Parameter) backend.Text {
	if len(parameters) == 0 {
		return backend.Text{English: "none", Chinese: "无"}
	}
	names := make([]string, len(parameters))
	for i, parameter := range parameters {
		names[i] = parameter.Name
	}
	return backend.Text{English: strings.Join(names, ", "), Chinese: strings.Join(names, "、")}
}

// blame stands in for Error.On, which would put a form's Chinese label in place of the parameter's name.
func blame(name string, err *backend.Error) error {
	err.Field = name
	return err
}
