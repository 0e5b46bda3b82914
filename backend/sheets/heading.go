package sheets

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// heading is one cell of a header, split into what it names and its remark, such as a unit.
type heading struct {
	text string
	keys []string // the readings to look up
	note string

	subject string // what a form asks for: "name" in "1. What is your name?"
	partial string // whose ending may be looked up; empty for what is plainly a question of the quiz
	// isLongQuestion says that it is numbered or has a question mark, and is long enough to be one of the quiz.
	isLongQuestion bool
}

// fit says how well a heading matches some words. Lower is better.
type fit int

const (
	sure fit = iota
	likely
	asked // a form's question about a sure or likely word
	possible
	partial // by a Chinese ending
	loose   // by an English one
	unfit
)

func (h *heading) fit(w *words) fit {
	switch {
	case h.isAmong(w.sure):
		return sure
	case h.isAmong(w.likely):
		return likely
	case w.sure[h.subject], w.likely[h.subject]:
		return asked
	case h.isAmong(w.possible):
		return possible
	case w.isQuizTopic && h.isLongQuestion:
		return unfit
	}
	ending := slices.IndexFunc(w.endings, func(ending string) bool { return strings.HasSuffix(h.partial, ending) })
	switch {
	case ending == absent:
		return unfit
	case strings.ContainsFunc(w.endings[ending], isHan):
		return partial
	default:
		return loose
	}
}

func (h *heading) isAmong(set map[string]bool) bool {
	return slices.ContainsFunc(h.keys, func(key string) bool { return set[key] })
}

func (h *heading) fits(w *words) bool { return h.fit(w) != unfit }

func (h *heading) is(texts ...string) bool { return slices.Contains(texts, fold(h.text)) }

func (h *heading) isRank() bool { return h.is(rankLabel.English, rankLabel.Chinese) }

// isKnownChinese reports whether Chinese words outside any brackets make this a header that we know.
func (h *heading) isKnownChinese() bool {
	isChinese := len(h.keys) > 0 && strings.ContainsFunc(h.keys[0], isHan)
	return isChinese && slices.ContainsFunc(ownWords, func(w *words) bool { return h.fit(w) <= partial })
}

const maxHeadingBytes = 200

var (
	bracketed    = regexp.MustCompile(`[(\[【]([^)\]】]*)[)\]】]?`)
	clockPattern = regexp.MustCompile(`(?:h+:)?[hm]+:[ms]+$`)
	headingWord  = regexp.MustCompile(`\p{Han}+|[\p{Latin}\d]+`)
)

func parseHeading(cell string) heading {
	parsed := heading{text: cell}
	if len(cell) > maxHeadingBytes || !strings.ContainsFunc(cell, unicode.IsLetter) {
		return parsed
	}
	folded := fold(cell)
	if match := bracketed.FindStringSubmatch(folded); match != nil {
		parsed.note = strings.TrimSpace(match[1])
		folded = bracketed.ReplaceAllString(folded, " ")
	}
	if pattern := clockPattern.FindString(folded); pattern != "" {
		folded = strings.TrimSuffix(folded, pattern)
		parsed.note = pattern
	}
	parts := headingWord.FindAllString(folded, -1)
	if len(parts) == 0 {
		return parsed
	}
	key := strings.Join(parts, "")
	parsed.keys = append(parsed.keys, key)
	if base, unit, ok := cutUnit(key, parts[len(parts)-1]); ok {
		parsed.keys = append(parsed.keys, base)
		parsed.note = unit
	}
	parsed.keys = append(parsed.keys, agreeingHalves(parts)...)
	parsed.parseQuestion(strings.TrimSpace(folded))
	return parsed
}

// agreeingHalves reads a header in both languages, such as "姓名 Name", if its halves say the same.
func agreeingHalves(parts []string) (keys []string) {
	first, rest := parts[0], strings.Join(parts[1:], "")
	head, last := strings.Join(parts[:len(parts)-1], ""), parts[len(parts)-1]
	for _, known := range ownWords {
		if known.sure[first] && known.has(rest) {
			keys = append(keys, first)
		} else if known.sure[last] && known.has(head) {
			keys = append(keys, last)
		}
	}
	return keys
}

func (w *words) has(key string) bool { return w.sure[key] || w.likely[key] }

// cutUnit splits a header of the time spent that ends in its unit: time_spent_ms, "time in minutes",
// 用时/秒, or just "seconds".
func cutUnit(key, lastWord string) (base, unit string, ok bool) {
	for cut := range key {
		base, unit = strings.TrimSuffix(key[:cut], "in"), key[cut:]
		standsApart := len(unit) > 1 || unit == lastWord // "times" is not time in seconds
		if standsApart && timeSpentWords.has(base) && unitsOfTime[unit] != 0 {
			return base, unit, true
		}
	}
	if key == "seconds" || key == "minutes" || key == "秒" {
		return "time", key, true
	}
	return "", "", false
}

var (
	questionNumber = regexp.MustCompile(`^q?\d{1,3} ?[.、､):_]`)
	maximum        = regexp.MustCompile(`/ ?\d[\d.,]*$`)
	// politeWords surround what a form asks about the person who fills it in.
	politeWords = regexp.MustCompile(`^(?:please)?(?:whatis|whats|enter|type|write|select|choose)?your|^(?:please)?(?:enter|select)` +
		`|^(?:which|what)|areyou(?:in|from|on)$|doyou(?:workin|belongto)$` +
		`|^请?(?:问|输入|填写|选择)?[您你](?:(?:属于|来自|在|是)哪个)?|^请(?:输入|填写|选择)|所在的?|所属的?|的|是(?:什么|哪个)?$`)
	// notOwnWords mark a question of the quiz, or a figure such as "Max score" that is not the player's.
	notOwnWords = regexp.MustCompile(`哪|什么|谁|多少|以下|下列|认为|觉得|是[:?]?$` +
		`|^(?:who|what|which|where|when|how)\b|^(?:max|pass|possible)`)
)

// maxShortQuestion is the most characters in a question that asks for a detail, as 2、工作部门 does.
const maxShortQuestion = 6

// parseQuestion takes away a question's number and polite words, and a score's maximum.
func (h *heading) parseQuestion(folded string) {
	unnumbered := questionNumber.ReplaceAllString(folded, "")
	bare := maximum.ReplaceAllString(unnumbered, "")
	key := strings.Join(headingWord.FindAllString(bare, -1), "")
	if bare != unnumbered && gradeWords[key] {
		h.subject = "score"
		return
	}
	h.subject = politeWords.ReplaceAllString(key, "")
	isQuestion := unnumbered != folded || strings.Contains(bare, "?")
	h.isLongQuestion = isQuestion && utf8.RuneCountInString(h.subject) > maxShortQuestion
	switch {
	case strings.ContainsAny(key, "您你") && !notOwnWords.MatchString(h.subject):
		h.partial = h.subject
	case !notOwnWords.MatchString(bare):
		h.partial = key
	}
}

// isSubcolumn spots the columns that a form tool adds for each question, given whether a text is a header
// of the sheet: Google's "Your name [Score]" and Microsoft's "Points - Your name".
func isSubcolumn(cell string, isHeader map[string]bool) bool {
	if bracket := strings.LastIndex(cell, " ["); bracket > 0 {
		remark := cell[bracket:]
		return remark == " [Score]" || remark == " [Feedback]" || isHeader[cell[:bracket]]
	}
	_, question, _ := strings.Cut(cell, " - ")
	return question != "" && isHeader[question]
}
