package limits

import (
	"context"
	"strings"
)

// Self-made accounts are told by their ids. A game's server chooses its players' own.
const (
	signUpPrefix   = "u_"
	signUpIDLength = 18
	// SignUpIDsLike matches the same ids in SQL.
	SignUpIDsLike = `u\_________________`
)

// IsSelfMade reports whether a user id is of the kind that signing up gives.
func IsSelfMade(userID string) bool {
	return len(userID) == signUpIDLength && strings.HasPrefix(userID, signUpPrefix)
}

// Sender is the maker of one write that is limited.
type Sender struct {
	service *Service
	address Address
	person  string
	writes  *bucket
}

// Admit lets a write begin, or refuses it before its body has been read.
//
// person names someone whom the organiser, the company or a game's server vouches for, and is empty for a
// stranger. Such a person has a rate of their own, so that a flood from their network does not stop them.
func (s *Service) Admit(address Address, person string) (*Sender, error) {
	sender := &Sender{service: s, address: address, person: person}
	if person == "" {
		sender.writes = s.buckets.get(bucketKey{activity: writing, address: address}, s.rates.addressWrites)
	} else {
		sender.writes = s.buckets.get(bucketKey{activity: writing, person: person}, s.rates.personWrites)
	}
	if err := sender.writes.take(requestBytes, errTooFast); err != nil {
		return nil, err
	}
	return sender, nil
}

// IsStranger reports whether nobody vouches for the sender.
func (s *Sender) IsStranger() bool { return s.person == "" }

type senderKey struct{}

// WithSender has all that is logged under the context charged to the sender. A write thus cannot escape the
// ceilings by going through a service that knows nothing of them.
func WithSender(ctx context.Context, sender *Sender) context.Context {
	return context.WithValue(ctx, senderKey{}, sender)
}

// SenderOf returns nil for work that is not limited.
func SenderOf(ctx context.Context) *Sender {
	sender, _ := ctx.Value(senderKey{}).(*Sender)
	return sender
}
