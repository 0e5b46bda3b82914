package users

import (
	"context"
	"slices"

	"ladder/backend"
	"ladder/backend/people"
	"ladder/backend/ranking"
)

// The quiz shows a player who typed their name under an id made from it, even once they are tied to an account.
// Any organiser of the quiz can make that tie, so a ban or an erasure never follows it to the account. The admin
// is told the account's id instead, and decides.

var errHasAccount = backend.Define(backend.Conflict, "merged",
	"in the game %[1]q this player also has the id %[2]q; if that is the same person, do this to %[2]q first, and otherwise undo the merge of %[2]q in that game",
	"在游戏 %[1]q 中，该选手还有编号 %[2]q；如果是同一个人，请先对 %[2]q 执行此操作，否则请在该游戏中撤销 %[2]q 的合并")

// tiedAccount is an id that one game has tied to a player who goes by name.
type tiedAccount struct{ gameID, userID string }

// tiedAccounts returns none for an id that was not made from a name.
func (s *Service) tiedAccounts(ctx context.Context, userID string) ([]tiedAccount, error) {
	if !ranking.IsIDOfName(userID) {
		return nil, nil
	}
	gameIDs, err := s.gamesOf(ctx, userID)
	if err != nil {
		return nil, err
	}
	byGame, err := fromEach(gameIDs, func(gameID string) (accounts []tiedAccount, _ error) {
		_, register, err := s.registerOf(ctx, gameID)
		if err != nil {
			return nil, err
		}
		for _, accountID := range register.AccountsOf(userID) {
			accounts = append(accounts, tiedAccount{gameID, accountID})
		}
		return accounts, nil
	})
	return slices.Concat(byGame...), err
}

// registerOf returns where a game's log ends, and who its players are there.
func (s *Service) registerOf(ctx context.Context, gameID string) (backend.Head, *people.Register, error) {
	head, err := s.Followers.Head(ctx, gameID)
	if err != nil {
		return head, nil, err
	}
	register, err := s.Followers.People(ctx, head)
	return head, register, err
}

// checkAccounts refuses an act on a player if it would miss an account that is tied to them.
func (s *Service) checkAccounts(ctx context.Context, userID string, misses func(tiedAccount) (bool, error)) error {
	accounts, err := s.tiedAccounts(ctx, userID)
	if err != nil {
		return err
	}
	for _, account := range accounts {
		isMissed, err := misses(account)
		if err != nil {
			return err
		}
		if isMissed {
			return errHasAccount.With(account.gameID, account.userID)
		}
	}
	return nil
}

// checkBanIsWhole refuses a ban, or its lifting, that a player's account has not had yet.
func (s *Service) checkBanIsWhole(ctx context.Context, userID string, banned bool) error {
	return s.checkAccounts(ctx, userID, func(account tiedAccount) (bool, error) {
		profile, err := s.profile(ctx, account.userID)
		return profile.Banned != banned, err
	})
}

// checkErasureIsWhole refuses an erasure if a player's account is known outside the game that ties it to them.
func (s *Service) checkErasureIsWhole(ctx context.Context, userID string) error {
	return s.checkAccounts(ctx, userID, func(account tiedAccount) (bool, error) {
		profile, err := s.profile(ctx, account.userID)
		if err != nil {
			return false, err
		}
		gameIDs, err := s.gamesOf(ctx, account.userID)
		playsElsewhere := slices.ContainsFunc(gameIDs, func(gameID string) bool { return gameID != account.gameID })
		return profile.Registered || profile.Banned || playsElsewhere, err
	})
}
