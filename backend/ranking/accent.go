package ranking

import (
	"regexp"
	"strings"

	"ladder/backend"
)

var accentPattern = regexp.MustCompile(`^(#[0-9a-f]{6})?$`)

// accent takes one spelling of a colour and nothing else, since the pages put it into their styles.
func (e *editor) accent(given *string) {
	if given == nil {
		return
	}
	e.Accent = strings.ToLower(strings.TrimSpace(*given))
	if !accentPattern.MatchString(e.Accent) {
		e.fail(backend.ErrBadValue.On("accent", backend.Text{
			English: "a colour such as #e4572e, or empty", Chinese: "形如 #e4572e 的颜色值，或留空",
		}))
	}
}
