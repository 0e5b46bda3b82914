package httpapi

import (
	"context"
	"errors"
	"net"
	"net/http"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/limits"
)

// largeBody is more than its connection takes anyway.
const largeBody = 4 << 10

// addressExtractor believes X-Forwarded-For only as far back as the configured proxies have written it. Echo
// by itself would believe it from anyone.
func addressExtractor(proxies []*net.IPNet) echo.IPExtractor {
	if len(proxies) == 0 {
		return echo.ExtractIPDirect()
	}
	options := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, addresses := range proxies {
		options = append(options, echo.TrustIPRange(addresses))
	}
	return echo.ExtractIPFromXFFHeader(options...)
}

func (r *request) address() limits.Address { return limits.AddressOf(r.echo.RealIP()) }

// isLimited reports whether the limits apply to a request.
func (a *api) isLimited(r *request) bool { return a.services.Limits != nil && !r.isExempt() }

// isExempt reports whether the caller does what their role is for: keeping the scores of one of their games, or
// acting for players outside any game, as in making their accounts.
func (r *request) isExempt() bool {
	if r.gameID == "" {
		return r.caller.May(auth.Serve)
	}
	return r.caller.IsTrusted() && r.caller.Covers(r.gameID)
}

// limitingWrites takes every route that is not a GET for a write, so that a new one is limited unasked.
func (a *api) limitingWrites(route Route, handle handler) handler {
	if route.Method == http.MethodGet {
		return handle
	}
	return func(r *request) (any, error) {
		if !a.isLimited(r) {
			return handle(r)
		}
		value, err := a.writeWithinLimits(r, handle)
		return value, a.noteIfLimited(r, err)
	}
}

func (a *api) writeWithinLimits(r *request, handle handler) (any, error) {
	address, person := r.address(), a.vouchedFor(r)
	sender, err := a.services.Limits.Admit(address, person)
	if err != nil {
		return nil, err
	}
	if size := r.mostBodyBytes(); size > largeBody {
		release, err := a.services.Limits.Hold(limits.PartyOf(address, person), size)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	r.ctx = limits.WithSender(r.ctx, sender)
	return handle(r)
}

// noteIfLimited returns err, after counting it if it is a limit's.
func (a *api) noteIfLimited(r *request, err error) error {
	if refusal, ok := errors.AsType[*backend.Error](err); ok && refusal.Kind == backend.Limited {
		a.services.Limits.NoteRefusal(r.gameID, r.address(), refusal)
	}
	return err
}

// mostBodyBytes returns how much of a limited caller's body may be read.
func (r *request) mostBodyBytes() int {
	declared := r.echo.Request().ContentLength
	if declared < 0 {
		return int(smallBody.bytes)
	}
	return int(min(declared, smallBody.bytes))
}

// vouchedFor names the caller, unless anyone could have come by their credential.
func (a *api) vouchedFor(r *request) string {
	if r.caller.Invitation != "" { // which is so far only something that looks like one
		person, err := a.services.Intake.Invitee(r.ctx, r.gameID, r.caller.Invitation)
		if err != nil {
			return ""
		}
		return r.gameID + "\n" + person.UserID
	}
	if r.caller.UserID == "" && r.caller.KeyID != "" { // a named key, such as a wall's
		return "\n" + r.caller.KeyID // no user id has a line break
	}
	isIssued := r.caller.IsStaff || r.caller.KeyID != ""
	if !isIssued && limits.IsSelfMade(r.caller.UserID) {
		return ""
	}
	return r.caller.UserID
}

// limitingAccounts is for a handler that makes an account.
func limitingAccounts(handle handler) handler { return adding((*limits.Sender).AddAccount, handle) }

// limitingFriendships is for a handler that makes a friendship.
func limitingFriendships(handle handler) handler {
	return adding((*limits.Sender).AddFriendship, handle)
}

// adding runs a handler through one of a limited caller's Add methods.
func adding(add func(*limits.Sender, context.Context, func() error) error, handle handler) handler {
	return func(r *request) (value any, err error) {
		sender := limits.SenderOf(r.ctx)
		if sender == nil {
			return handle(r)
		}
		err = add(sender, r.ctx, func() error {
			value, err = handle(r)
			return err
		})
		return value, err
	}
}

func (a *api) limitsReport(r *request) (any, error) {
	head, err := a.services.Followers.KnownHead(r.ctx, r.gameID)
	if err != nil || a.services.Limits == nil {
		return limits.Report{}, err
	}
	return a.services.Limits.Report(r.ctx, head), nil
}
