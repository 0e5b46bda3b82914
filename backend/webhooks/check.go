package webhooks

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"ladder/backend"
	"ladder/backend/ranking"
)

const (
	maxURLLength = 2000
	maxGames     = 1000
)

// check refuses settings that could never work. Its errors do not quote the URL, which may hold credentials.
func (s Settings) check() error {
	switch {
	case s.URL == "":
		return backend.ErrRequired.On("url")
	case utf8.RuneCountInString(s.URL) > maxURLLength:
		return backend.ErrTooLong.On("url", maxURLLength)
	case !isWebURL(s.URL):
		return backend.ErrBadValue.On("url", backend.Text{
			English: "an http:// or https:// address with no spaces, such as https://example.com/ladder",
			Chinese: "以 http:// 或 https:// 开头且不含空格的地址，例如 https://example.com/ladder",
		})
	case len(s.Types) > len(backend.EventTypes):
		return backend.ErrTooMany.On("types", len(backend.EventTypes))
	case len(s.Games) > maxGames:
		return backend.ErrTooMany.On("games", maxGames)
	}
	for _, eventType := range s.Types {
		if !slices.Contains(backend.EventTypes, eventType) {
			return backend.ErrNotOneOf.On("types", backend.List(backend.EventTypes...), string(eventType))
		}
	}
	for _, gameID := range s.Games { // which need not have been registered yet
		if !ranking.IsGameID(gameID) {
			return backend.ErrBadValue.On("games", backend.Text{English: "a list of game IDs, such as quiz", Chinese: "游戏 ID 的列表，例如 quiz"})
		}
	}
	return nil
}

func isWebURL(text string) bool {
	parsed, err := url.Parse(text)
	if err != nil || strings.ContainsFunc(text, unicode.IsSpace) {
		return false
	}
	if port := parsed.Port(); port != "" {
		if _, err := strconv.ParseUint(port, 10, 16); err != nil {
			return false
		}
	}
	return (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Hostname() != ""
}
