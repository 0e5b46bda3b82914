package httpapi

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/ranking"
)

// Before a handler runs, its caller must have the route's permission, and must be let into the route's game.

// unknownGame stands for an id that no game can have, so that odd bytes never reach a store.
const unknownGame = "-unknown game-"

// credentialProtocol starts the WebSocket subprotocol that carries a credential in base64url, since a
// browser can give a WebSocket no other header.
const credentialProtocol = "bearer."

// credentialOf returns the credential that a request carries, if it has one.
func credentialOf(r *http.Request) (credential string, isGiven bool) {
	scheme, credential, _ := strings.Cut(r.Header.Get(echo.HeaderAuthorization), " ")
	if strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(credential), true
	}
	for protocol := range strings.SplitSeq(r.Header.Get("Sec-Websocket-Protocol"), ",") {
		if encoded, found := strings.CutPrefix(strings.TrimSpace(protocol), credentialProtocol); found {
			decoded, _ := base64.RawURLEncoding.DecodeString(encoded) // what does not decode is nobody's
			return string(decoded), true
		}
	}
	return "", false
}

// identify tells who made a request. A credential that is nobody's is an error even on a public route, so
// that its holder is not taken for a stranger without being told.
func (a *api) identify(r *http.Request) (auth.Caller, error) {
	credential, isGiven := credentialOf(r)
	if !isGiven || a.services.Auth == nil {
		return auth.Caller{}, nil
	}
	return a.services.Auth.Identify(r.Context(), credential)
}

// refuse returns the error for a caller who may not do what they ask.
func refuse(caller auth.Caller) error {
	if caller.Role == auth.Anonymous {
		return backend.ErrUnauthorized
	}
	return backend.ErrForbidden
}

// checkRole fails unless the caller may use a route in some game.
func checkRole(route Route, caller auth.Caller) error {
	lacksPermission := route.Needs != "" && !caller.May(route.Needs)
	if lacksPermission || route.Method != http.MethodGet && caller.Role.IsReadOnly() {
		return refuse(caller)
	}
	return nil
}

// enterGame finds the request's game, and fails unless the caller may use the route in that one.
func (a *api) enterGame(route Route, r *request) (err error) {
	if route.findGame == nil {
		return nil
	}
	if r.gameID, err = route.findGame(r); err != nil {
		return err
	}
	// A credential for other games may do only what a stranger may: read.
	isOpenRead := route.Needs == "" && route.Method == http.MethodGet
	if !isOpenRead && !r.caller.Covers(r.gameID) {
		return backend.ErrForbidden
	}
	return a.checkVisible(r.ctx, r.caller, r.gameID)
}

// checkVisible fails if a game is private and the caller is not let in. It asks no store about a game that
// this instance knows.
func (a *api) checkVisible(ctx context.Context, caller auth.Caller, gameID string) error {
	if gameID == "" || caller.IsMemberOf(gameID) {
		return nil
	}
	isPrivate, err := a.services.Followers.IsPrivate(ctx, gameID)
	if err != nil || !isPrivate {
		return err
	}
	if caller.Invitation != "" {
		_, err := a.services.Intake.Invitee(ctx, gameID, caller.Invitation)
		if !errors.Is(err, backend.ErrUnauthorized) {
			return err
		}
	}
	if caller.Role == auth.Anonymous {
		return errPrivateGame
	}
	return errNotAMember
}

// streamPermit returns what a stream asks, for as long as it lasts, whether its caller is still let in.
func (a *api) streamPermit(r *request) func(context.Context) error {
	credential, isGiven := credentialOf(r.echo.Request())
	credential, gameID := strings.Clone(credential), strings.Clone(r.gameID) // so that the request can be freed
	return func(ctx context.Context) error {
		var caller auth.Caller
		if isGiven {
			caller, _ = a.services.Auth.Identify(ctx, credential) // one that has ended leaves a stranger
		}
		return a.checkVisible(ctx, caller, gameID)
	}
}

// The ways to find a route's game.

func gameInPath(r *request) (string, error) { return possibleGame(r.echo.Param("game")), nil }

// gameInQuery returns "" if none is given, which only a caller with every game covers.
func gameInQuery(r *request) (string, error) {
	if id := r.echo.QueryParam("game"); id != "" {
		return possibleGame(id), nil
	}
	return "", nil
}

// gameToJoin is the game whose address is asked for.
func gameToJoin(r *request) (string, error) {
	if r.echo.QueryParam("game") == "" {
		return theQuiz(r)
	}
	return gameInQuery(r)
}

func theQuiz(*request) (string, error) { return backend.QuizID, nil }

// gameOfRecord finds the game of the score or the import in the path. It fails with ifUnknown if there is none.
func (a *api) gameOfRecord(ifUnknown error) func(*request) (string, error) {
	return func(r *request) (string, error) {
		gameID, err := a.services.Followers.GameOfRecord(r.ctx, r.scoreID())
		if errors.Is(err, backend.ErrUnknownGame) {
			return "", ifUnknown
		}
		return gameID, err
	}
}

func possibleGame(id string) string {
	if ranking.IsGameID(id) {
		return id
	}
	return unknownGame
}
