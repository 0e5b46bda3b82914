package limits

import "ladder/backend"

// What things count as. These are fixed figures, of the order of what the stores take.
const (
	requestBytes = 200  // a write, or a record without its text
	playerBytes  = 1000 // a new player's rows in the ranks and the register
	answerBytes  = 40   // one answer of a summary
)

// fullRounds is how many rounds' worth of bytes all open games may hold together.
const fullRounds = 4

// ChargeFor returns what a record counts as.
func ChargeFor(record *backend.Record, isNewPlayer bool) backend.Charge {
	detail := record.Details()
	bytes := requestBytes + sizeOf(record.UserID) + sizeOf(record.Name) + sizeOf(detail.Part) + sizeOf(detail.Metadata)
	for _, kind := range backend.GroupKinds {
		bytes += sizeOf(record.Group(kind).Name)
	}
	if detail.Summary != nil {
		bytes += answerBytes * len(detail.Summary.Answers)
	}
	if detail.Verdict != nil {
		bytes += sizeOf(detail.Verdict.Text)
	}
	if isNewPlayer {
		return backend.Charge{Players: 1, Bytes: int64(bytes + playerBytes)}
	}
	return backend.Charge{Bytes: int64(bytes)}
}

// sizeOf returns the bytes that text takes in the stores, whose JSON escapes some characters.
func sizeOf(text string) int {
	size := len(text)
	for _, character := range text {
		switch character {
		case '<', '>', '&', '\u2028', '\u2029':
			size += 5
		case '"', '\\':
			size++
		}
	}
	return size
}

// checkCeilings fails if the round at a head, or the server, has no room for a charge.
func (s *Sender) checkCeilings(head backend.Head, charge backend.Charge) error {
	ceiling := s.service.options.Round
	ceiling.Bytes = s.party.ceiling(ceiling.Bytes)
	after := head.Charged.Plus(charge)
	switch {
	case head.Charged.Bytes >= ceiling.Bytes:
		return errNoMoreScores
	case charge.Players > 0 && after.Players > ceiling.Players:
		return errNoMorePlayers
	case s.service.openBytes.Load() >= fullRounds*ceiling.Bytes:
		return errServerFull
	default:
		return nil
	}
}

// Approve is for a write that adds to several rounds, and must not be refused half way. It fails if any of them is
// full. Otherwise Spend still counts what the write adds, but no longer refuses it at a ceiling. A round can thus
// pass its ceiling only by the writes that were under way when it filled.
func (s *Sender) Approve(heads []backend.Head) error {
	for _, head := range heads {
		if err := s.checkCeilings(head, backend.Charge{}); err != nil {
			return err
		}
	}
	s.isApproved = true
	return nil
}

// Spend lets the sender add a charge to the round at a head, or refuses it.
func (s *Sender) Spend(head backend.Head, charge backend.Charge) error {
	if !s.isApproved {
		if err := s.checkCeilings(head, charge); err != nil {
			return err
		}
	}
	if charge.Players > 0 {
		key := bucketKey{activity: joiningRound, party: s.party, game: head.Game.Key, round: head.Game.Round}
		if err := s.service.buckets.get(key, s.service.rates.joining).take(int(charge.Players), errJoiningTooFast); err != nil {
			return err
		}
	}
	// The request has been paid for, and new players have their own rate.
	s.writes.owe(int(charge.Bytes - requestBytes - charge.Players*playerBytes))
	return nil
}

// IsCrowded reports whether a round is so near its ceiling on players that nobody may be counted twice.
func (s *Sender) IsCrowded(head backend.Head) bool {
	return head.Charged.Players >= s.service.options.Round.Players/2
}

// AddUp takes in the head of every game, for the ceiling on all of them together.
func (s *Service) AddUp(heads []backend.Head) {
	now := s.options.Clock()
	var bytes int64
	for _, head := range heads {
		if head.Game.PhaseAt(now) != backend.Closed {
			bytes += head.Charged.Bytes
		}
	}
	s.openBytes.Store(bytes)
}
