package backend

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"strings"
)

// RepeatablePrefix starts every id that RepeatableID makes, and sorts after those from NewID.
const RepeatablePrefix = "x"

var idEncoding = base32.NewEncoding("0123456789abcdefghijklmnopqrstuv").WithPadding(base32.NoPadding)

// NewID returns an unguessable id. It starts with the time, so that an index of ids grows at one end.
func NewID(at Millis) string {
	var id [20]byte
	binary.BigEndian.PutUint64(id[:], uint64(at)<<16)
	_, _ = rand.Read(id[6:]) // never fails
	return idEncoding.EncodeToString(id[:])
}

// Sign returns a digest of parts that only the holder of the game's secret can make.
func (g *Game) Sign(parts ...string) string {
	mac := hmac.New(sha256.New, []byte(g.Secret))
	mac.Write([]byte(strings.Join(parts, "\x00")))
	return idEncoding.EncodeToString(mac.Sum(nil)[:20])
}

// RepeatableID returns an unguessable id that is the same whenever parts are, so that a repeated
// submission is found by its id alone.
func (g *Game) RepeatableID(parts ...string) string { return RepeatablePrefix + g.Sign(parts...) }

// IsID reports whether text could be a record's id.
func IsID(text string) bool {
	raw, err := idEncoding.DecodeString(strings.TrimPrefix(text, RepeatablePrefix))
	return err == nil && len(raw) == 20
}

// IsRepeatable reports whether an id came from RepeatableID.
func IsRepeatable(id string) bool { return strings.HasPrefix(id, RepeatablePrefix) }

// InvitationPrefix starts the token in a personal link.
const InvitationPrefix = "inv_"

// InvitationToken returns the credential of one person on the game's roster. link is Detail.Link, which is
// empty until their link has been replaced.
func (g *Game) InvitationToken(userID, link string) string {
	return InvitationPrefix + g.Sign("invitation"+link, userID)
}
