package httpapi

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/ranking"
)

var (
	errUnknownParameter = mismatch(backend.Invalid, "unknown_field",
		"%.64q is not a query parameter of this request, which takes %s", "此请求没有查询参数 %.64q，可用的参数：%s")
	errRepeatedParameter = mismatch(backend.Invalid, "invalid_value",
		"the query parameter %s may be given only once", "查询参数 %s 只能出现一次")
	errTwoGroups = mismatch(backend.Invalid, "invalid_value",
		"a board is of one group, so %s and %s cannot both be given", "一个榜单只属于一个分组，%s 和 %s 不能同时使用")
	errTwoPeriods = mismatch(backend.Invalid, "invalid_value",
		"a board is of one period, so %s and %s cannot both be given", "一个榜单只属于一个周期，%s 和 %s 不能同时使用")
	errNeedsDimension = mismatch(backend.Invalid, "required",
		"%s needs a dimension, such as dimension=daily", "%s 必须与 dimension 一起使用，例如 dimension=daily")
)

const maxPageSize = 1000

// query is a request's query parameters. The numbers and flags are parsed, and are zero if absent, except
// for the size of the page.
type query struct {
	url.Values
	page                         boards.Page // top and offset
	size, limit, before, round   int
	headerRow                    int
	wait, dryRun, allTime        bool
	deltas, changes, withoutLink bool
	group                        backend.Group // whose board is asked for
	seen                         []backend.Seen
}

// parse reads the parameters that a route takes.
func (q *query) parse(route Route, raw string) error {
	if len(route.Parameters) == 0 {
		return nil
	}
	values, err := url.ParseQuery(raw)
	if err != nil {
		return backend.ErrBadValue.On("query", backend.Text{English: "URL-encoded", Chinese: "经过 URL 编码的"})
	}
	*q = query{Values: values, page: boards.Page{Size: 50}}
	for _, parameter := range route.Parameters {
		given := values[parameter.Name]
		if len(given) == 0 {
			continue
		}
		if len(given) > 1 && !parameter.List {
			return blame(parameter.Name, errRepeatedParameter.With(parameter.Name))
		}
		if err := q.parseValue(parameter.Name, given[0]); err != nil {
			return err
		}
	}
	return q.checkPeriod(route)
}

// checkPeriod refuses a date or a period without a dimension, which would get the all-time board instead.
func (q *query) checkPeriod(route Route) error {
	hasDate, hasPeriod := q.Get("date") != "", q.Get("period") != ""
	switch {
	case hasDate && hasPeriod:
		return blame("period", errTwoPeriods.With("date", "period"))
	case q.Get("dimension") != "":
		return nil
	case hasPeriod:
		return errNeedsDimension.On("period")
	case hasDate && !route.dateAlone:
		return errNeedsDimension.On("date")
	default:
		return nil
	}
}

// parseValue takes in a parameter that means the same on every route. Any other is left to the handler.
func (q *query) parseValue(name, text string) error {
	switch name {
	case "top":
		return parseNumber(&q.page.Size, name, text, 1, maxPageSize)
	case "offset":
		return parseNumber(&q.page.Offset, name, text, 0, math.MaxInt32)
	case "size":
		return parseNumber(&q.size, name, text, 1, maxPageSize)
	case "limit":
		return parseNumber(&q.limit, name, text, 1, maxPageSize)
	case "before":
		return parseNumber(&q.before, name, text, 0, math.MaxInt)
	case "round":
		return parseNumber(&q.round, name, text, 1, math.MaxInt32)
	case "header_row":
		return parseNumber(&q.headerRow, name, text, 1, math.MaxInt32)
	case "all_time":
		return parseFlag(&q.allTime, name, text)
	case "wait":
		return parseFlag(&q.wait, name, text)
	case "dry_run":
		return parseFlag(&q.dryRun, name, text)
	case "deltas":
		return parseFlag(&q.deltas, name, text)
	case "changes":
		return parseFlag(&q.changes, name, text)
	case "without_link":
		return parseFlag(&q.withoutLink, name, text)
	case "department", "team", "region":
		return q.parseGroup(backend.GroupKind(name), text)
	case "seen":
		return parseSeen(&q.seen, text)
	case "game":
		if text != "" && !ranking.IsGameID(text) {
			return backend.ErrUnknownGame
		}
	}
	return nil
}

// parseGroup takes a blank name for none.
func (q *query) parseGroup(kind backend.GroupKind, text string) error {
	name, problem := ranking.CleanText(string(kind), text, ranking.MaxGroupName)
	switch {
	case problem != nil:
		return problem
	case name == "":
	case q.group != backend.Everyone:
		return blame(string(kind), errTwoGroups.With(q.group.Kind, kind))
	default:
		q.group = backend.Group{Kind: kind, Name: name}
	}
	return nil
}

// parseNumber leaves the target as it is if the text is empty.
func parseNumber(target *int, name, text string, low, high int64) error {
	if text == "" {
		return nil
	}
	n, problem := ranking.ParseFixed(name, text, 0, low, high)
	if problem != nil {
		return problem
	}
	*target = int(n)
	return nil
}

// parseFlag takes a name with no value for true, so that `?dry_run` never does the real thing.
func parseFlag(target *bool, name, text string) error {
	on, err := strconv.ParseBool(cmp.Or(text, "true"))
	if err != nil {
		return backend.ErrNotOneOf.On(name, backend.List("true", "false"), text)
	}
	*target = on
	return nil
}

// parseSeen reads part:version,part:version. It refuses an empty list, whose sender would think that
// something had been checked.
func parseSeen(target *[]backend.Seen, text string) error {
	for pair := range strings.SplitSeq(text, ",") {
		part, version, _ := strings.Cut(pair, ":")
		if part == "" || version == "" {
			return backend.ErrBadValue.On("seen", backend.Text{English: "a list of part:version, with commas between", Chinese: "以逗号分隔的 part:version 列表"})
		}
		*target = append(*target, backend.Seen{Part: part, Version: version})
	}
	return nil
}

// checkNames refuses a parameter that the handler would not read. Otherwise a caller who misspelt one
// would get the answer to another question, and not know it.
func checkNames(parameters []Parameter, raw string) error {
	for pair := range strings.SplitSeq(raw, "&") {
		name := nameOf(pair)
		taken := slices.ContainsFunc(parameters, func(p Parameter) bool { return p.Name == name })
		if pair != "" && !taken && !isIgnored(name) {
			return blame(name, errUnknownParameter.With(name, namesOf(parameters)))
		}
	}
	return nil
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
	return backend.List(names...)
}

// blame names the parameter at fault. Error.On would replace that name with a Chinese noun.
func blame(name string, err *backend.Error) error {
	err.Field = name
	return err
}
