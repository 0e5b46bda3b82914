package limits

import "context"

// Sender is the maker of one write that is limited.
type Sender struct {
	service *Service
	address Address
	party   Party
	writes  *bucket

	isApproved bool // see Approve
}

// Admit lets a write begin, or refuses it before its body has been read. See PartyOf for person.
func (s *Service) Admit(address Address, person string) (*Sender, error) {
	party := PartyOf(address, person)
	rate := s.rates.personWrites
	if party.isStranger() {
		rate = s.rates.addressWrites
	}
	writes := s.buckets.get(bucketKey{activity: writing, party: party}, rate)
	sender := &Sender{service: s, address: address, party: party, writes: writes}
	if err := sender.writes.take(requestBytes, errTooFast); err != nil {
		return nil, err
	}
	return sender, nil
}

// IsStranger reports whether nobody vouches for the sender.
func (s *Sender) IsStranger() bool { return s.party.isStranger() }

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
