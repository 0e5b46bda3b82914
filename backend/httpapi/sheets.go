package httpapi

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/organiser"
	"ladder/backend/sheets"
)

// uploadTime allows for a large sheet over poor Wi-Fi.
const uploadTime = 10 * time.Minute

// readUpload reads the file that is a request's body. It waits far longer than the server does for other
// bodies, so it is only for routes that need a credential.
func (r *request) readUpload() ([]byte, error) {
	// This fails only where there is no connection to wait on.
	_ = http.NewResponseController(r.echo.Response()).SetReadDeadline(time.Now().Add(uploadTime))
	return r.receive(sheetBody) // and not readBody, so that it can be freed once it is parsed
}

// format returns the format that the query asks for. The first that is allowed is the default.
func (r *request) format(allowed ...sheets.Format) (sheets.Format, error) {
	format := cmp.Or(sheets.Format(r.query.Get("format")), allowed[0])
	if !slices.Contains(allowed, format) {
		return "", backend.ErrNotOneOf.On("format", backend.List(allowed...), format)
	}
	return format, nil
}

// startDownload sets the headers of a reply that is a file, and returns how to lay the file out.
func (r *request) startDownload(game *backend.Game, name string, format sheets.Format) sheets.Layout {
	filename := fmt.Sprintf("%s-%s.%s", game.ID, name, format)
	header := r.echo.Response().Header()
	header.Set(echo.HeaderContentType, format.ContentType())
	header.Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": filename}))
	header.Set(echo.HeaderCacheControl, "no-store")
	return sheets.Layout{Language: r.language(), Rules: game.Rules}
}

func (a *api) importScores(r *request) (any, error) {
	game, err := a.services.Followers.Game(r.ctx, r.gameID)
	if err != nil {
		return nil, err
	}
	file, err := r.readUpload()
	if err != nil {
		return nil, err
	}
	results, err := sheets.ReadScores(file, game.Rules, r.choices())
	if err != nil {
		return nil, err
	}
	options := organiser.ImportOptions{
		Mode: organiser.Mode(r.query.Get("mode")), AllTimeOnly: r.query.allTime, DryRun: r.query.dryRun,
		Digest: fmt.Sprintf("%x", sha256.Sum256(file)),
	}
	report, err := a.services.Organiser.Import(r.ctx, game.ID, results, options, r.query.seen...)
	return struct {
		organiser.ImportReport
		sheets.Reading
	}{report, results.Reading}, withReading(err, results.Reading)
}

func (a *api) undoImport(r *request) (any, error) {
	return undone(r), a.services.Organiser.UndoImport(r.ctx, r.param("id"), r.query.seen...)
}

// readingParameters are those that choices reads, but for the list of columns.
var readingParameters = []string{"sheet", "encoding", "header_row", "dates", "timezone"}

func (r *request) choices() sheets.Choices {
	return sheets.Choices{
		Sheet: r.query.Get("sheet"), Encoding: r.query.Get("encoding"), HeaderRow: r.query.headerRow,
		Columns: r.query.Values["column"], Dates: r.query.Get("dates"), Timezone: r.query.Get("timezone"),
	}
}

// withReading has a refusal of a file's rows say how the file was read, since that may be what is wrong.
func withReading(err error, reading sheets.Reading) error {
	refusal, ok := errors.AsType[*backend.Error](err)
	if !ok || refusal.Kind != backend.Invalid {
		return err
	}
	explained := *refusal
	explained.Reading = reading
	return &explained
}

func (a *api) export(r *request) (any, error) {
	format, err := r.format(sheets.CSV, sheets.XLSX, sheets.JSON)
	if err != nil {
		return nil, err
	}
	kind := backend.GroupKind(r.query.Get("groups"))
	if kind != "" && !slices.Contains(backend.GroupKinds, kind) {
		return nil, backend.ErrNotOneOf.On("groups", backend.List(backend.GroupKinds...), kind)
	}
	export, err := a.services.Organiser.Export(r.ctx, r.view())
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("round-%d", export.Round)
	if export.Span.Period != calendar.Forever {
		name += "-" + fileLabel(export.Span)
	}
	if kind != "" {
		rows, err := export.Groups(kind)
		if err != nil {
			return nil, err
		}
		layout := r.startDownload(export.Game, fmt.Sprintf("%s-%ss", name, kind), format)
		return nil, sheets.WriteGroups(r.echo.Response(), format, layout, kind, rows)
	}
	layout := r.startDownload(export.Game, name, format)
	if format == sheets.JSON {
		return nil, sheets.WriteJSON(r.echo.Response(), export.Attempts)
	}
	return nil, sheets.WriteStandings(r.echo.Response(), format, layout, export.Uses, export.Standings)
}

// fileLabel names a period in a file's name, where a season's bare number would be taken for the round's.
func fileLabel(span calendar.Span) string {
	if span.Dimension == calendar.Season {
		return "season-" + span.Period.Label()
	}
	return span.Period.Label()
}

func (a *api) uploadedRoster(r *request) (sheets.Roster, error) {
	game, err := a.services.Followers.Game(r.ctx, r.gameID)
	if err != nil {
		return sheets.Roster{}, err
	}
	file, err := r.readUpload()
	if err != nil {
		return sheets.Roster{}, err
	}
	return sheets.ReadRoster(file, game.Rules, r.choices())
}

func (a *api) setRoster(r *request) (any, error) {
	sheet, err := a.uploadedRoster(r)
	if err != nil {
		return nil, err
	}
	invitations, err := a.services.Organiser.SetRoster(r.ctx, r.gameID, sheet, r.query.dryRun, r.query.seen...)
	return a.rosterReply(r, sheet, invitations), withReading(err, sheet.Reading)
}

func (a *api) addToRoster(r *request) (any, error) {
	sheet, err := a.uploadedRoster(r)
	if err != nil {
		return nil, err
	}
	invitations, err := a.services.Organiser.AddToRoster(r.ctx, r.gameID, sheet, r.query.seen...)
	return a.rosterReply(r, sheet, invitations), withReading(err, sheet.Reading)
}

func (a *api) rosterReply(r *request, sheet sheets.Roster, invitations organiser.Invitations) any {
	return struct {
		People []sheets.Invitation `json:"people"`
		sheets.Reading
	}{append([]sheets.Invitation{}, a.withLinks(r, invitations.People)...), sheet.Reading}
}

func (a *api) roster(r *request) (any, error) {
	format, err := r.format(sheets.JSON, sheets.CSV, sheets.XLSX)
	if err != nil {
		return nil, err
	}
	invitations, err := a.services.Organiser.Invitations(r.ctx, r.gameID)
	if err != nil {
		return nil, err
	}
	people := a.withLinks(r, invitations.People)
	if format == sheets.JSON {
		return list("people", people), nil
	}
	layout := r.startDownload(invitations.Game, "roster", format)
	return nil, sheets.WriteRoster(r.echo.Response(), format, layout, invitations.NeedsIDs, invitations.Columns, people)
}

// withLinks turns each person's token into their whole link, in place.
func (a *api) withLinks(r *request, people []sheets.Invitation) []sheets.Invitation {
	prefix := a.invitationPrefix(r, r.gameID)
	for i := range people {
		people[i].Link = prefix + people[i].Link
	}
	return people
}
