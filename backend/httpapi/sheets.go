package httpapi

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/backend/organiser"
	"ladder/backend/sheets"
)

func (a *api) sheetRoutes() []Route {
	return []Route{
		admin(http.MethodPost, "/api/admin/games/:game/import", a.importScores).taking("dry_run"),
		admin(http.MethodGet, "/api/admin/games/:game/export", a.export).taking("format", "round"),
		admin(http.MethodPut, "/api/admin/games/:game/roster", a.setRoster).taking("dry_run"),
		admin(http.MethodGet, "/api/admin/games/:game/roster", a.roster).taking("format"),
	}
}

// uploadTime allows for a large sheet over poor Wi-Fi.
const uploadTime = 10 * time.Minute

// upload reads the file that is a request's body, and whether this is only a rehearsal. It waits far
// longer than the server does for other bodies, so it is only for routes that need a credential.
func upload(c echo.Context) (file []byte, dryRun bool, err error) {
	q := queryOf(c)
	if dryRun = q.flag("dry_run"); q.err != nil {
		return nil, false, q.err
	}
	// This fails only where there is no connection to wait on.
	_ = http.NewResponseController(c.Response()).SetReadDeadline(time.Now().Add(uploadTime))
	file, err = readBody(c, sheetBody)
	return file, dryRun, err
}

func (a *api) importScores(c echo.Context) error {
	ctx := c.Request().Context()
	game, err := a.can.Followers.Game(ctx, gameParam(c))
	if err != nil {
		return err
	}
	file, dryRun, err := upload(c)
	if err != nil {
		return err
	}
	rows, err := sheets.ReadScores(file, game.Calendar.Zone())
	if err != nil {
		return err
	}
	return answer[organiser.ImportReport](c)(a.can.Organiser.Import(ctx, game.ID, rows, dryRun))
}

func (q *query) format(allowed ...sheets.Format) sheets.Format {
	format := cmp.Or(sheets.Format(q.Get("format")), allowed[0])
	if !slices.Contains(allowed, format) {
		q.fail(backend.ErrNotOneOf.On("format", fmt.Sprint(allowed), format))
	}
	return format
}

// download heads a reply that is a file, and returns how to lay it out.
func download(c echo.Context, game *backend.Game, name string, format sheets.Format) sheets.Layout {
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, format.ContentType())
	header.Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment",
		map[string]string{"filename": fmt.Sprintf("%s-%s.%s", game.ID, name, format)}))
	header[echo.HeaderCacheControl] = noStore
	return sheets.Layout{Language: languageOf(c), Zone: game.Calendar.Zone(), UserIDs: game.IdentifyBy == backend.ByID}
}

func (a *api) export(c echo.Context) error {
	q := queryOf(c)
	format, round := q.format(sheets.CSV, sheets.XLSX, sheets.JSON), q.number("round", 0, 1, maxOffset)
	if q.err != nil {
		return q.err
	}
	export, err := a.can.Organiser.Export(c.Request().Context(), gameParam(c), round)
	if err != nil {
		return err
	}
	layout := download(c, export.Game, fmt.Sprintf("round-%d", export.Round), format)
	if format == sheets.JSON {
		return sheets.WriteAttempts(c.Response(), export.Attempts)
	}
	return sheets.WriteStandings(c.Response(), format, layout, export.Standings)
}

func (a *api) setRoster(c echo.Context) error {
	file, dryRun, err := upload(c)
	if err != nil {
		return err
	}
	rows, err := sheets.ReadRoster(file)
	if err != nil {
		return err
	}
	game, people, err := a.can.Organiser.SetRoster(c.Request().Context(), gameParam(c), rows, dryRun)
	return list[sheets.Invitation](c, "people")(a.invitations(c, game, people), err)
}

func (a *api) roster(c echo.Context) error {
	q := queryOf(c)
	format := q.format(sheets.JSON, sheets.CSV, sheets.XLSX)
	if q.err != nil {
		return q.err
	}
	game, people, err := a.can.Organiser.People(c.Request().Context(), gameParam(c))
	if err != nil || format == sheets.JSON {
		return list[sheets.Invitation](c, "people")(a.invitations(c, game, people), err)
	}
	return sheets.WriteRoster(c.Response(), format, download(c, game, "roster", format), a.invitations(c, game, people))
}

func (a *api) invitations(c echo.Context, game *backend.Game, people []backend.Person) []sheets.Invitation {
	if game == nil {
		return nil
	}
	page := a.invitationPage(c, game)
	invitations := make([]sheets.Invitation, len(people))
	for i, person := range people {
		invitations[i] = sheets.Invitation{Person: person, Link: page + game.InvitationToken(person.UserID)}
	}
	return invitations
}
