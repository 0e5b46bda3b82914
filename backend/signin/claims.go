package signin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"ladder/backend/auth"
	"ladder/backend/ranking"
)

// ClaimNames say where the provider puts each fact about a person. A dot leads into an object.
type ClaimNames struct {
	ID, Name, Department, Groups string
}

// claims are what the provider says of a person.
type claims map[string]any

// UnmarshalJSON keeps every digit of a number, which may be an id.
func (c *claims) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode((*map[string]any)(c))
}

// find tries the whole name first, since some providers name their claims by URLs, which have dots.
func (c claims) find(name string) any {
	if value, found := c[name]; found {
		return value
	}
	outer, rest, _ := strings.Cut(name, ".")
	if inner, ok := c[outer].(map[string]any); ok {
		return claims(inner).find(rest)
	}
	return nil
}

// texts reads a claim that may be a list or a single value, as directories give either.
func (c claims) texts(name string) (texts []string) {
	values, isList := c.find(name).([]any)
	if !isList {
		values = []any{c.find(name)}
	}
	for _, value := range values {
		switch value.(type) {
		case string, json.Number, bool:
			texts = append(texts, fmt.Sprint(value))
		}
	}
	return texts
}

func (c claims) text(name string) string { return cmp.Or(c.texts(name)...) }

func (c claims) hasAll(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return name != "" && c.find(name) == nil })
}

func (s *Service) wantedClaims() []string {
	names := s.options.Claims
	wanted := []string{names.ID, names.Name, names.Department}
	if s.options.AdminGroup != "" {
		wanted = append(wanted, names.Groups)
	}
	return wanted
}

func (s *Service) personOf(c claims) (auth.Caller, error) {
	names := s.options.Claims
	userID := c.text(names.ID)
	if problem := ranking.CheckUserID(userID); problem != nil {
		return auth.Caller{}, ErrNoID.With(names.ID).Because(fmt.Errorf("%w; the provider gave the claims %v", problem, slices.Sorted(maps.Keys(c))))
	}
	if names.ID == "email" && c.text("email_verified") == "false" { // they could have typed a colleague's
		return auth.Caller{}, ErrNoID.With(names.ID).Because(errors.New("the provider has not verified the address"))
	}
	person := auth.Caller{
		Role: auth.RolePlayer, IsStaff: true, UserID: userID,
		Name:       cmp.Or(fit(c.text(names.Name), ranking.MaxName), fit(c.text("preferred_username"), ranking.MaxName), userID),
		Department: fit(c.text(names.Department), ranking.MaxGroupName),
	}
	if s.options.AdminGroup != "" && slices.Contains(c.texts(names.Groups), s.options.AdminGroup) {
		person.Role = auth.RoleAdmin
	}
	return person, nil
}

// fit makes a claim into text that a board takes. Refusing it would lock out a person who cannot change it.
func fit(text string, limit int) string {
	words := strings.FieldsFunc(text, unicode.IsControl)
	cleaned, _ := ranking.CleanText("name", fmt.Sprintf("%.*s", limit, strings.Join(words, " ")), limit) // empty if it is unusable
	return cleaned
}
