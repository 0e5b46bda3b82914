package httpapi

import (
	"bytes"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// logoBody is small because every phone fetches the logo, and the log keeps each one that a game has had.
var logoBody = bodyLimit{256 << 10, "256 KiB"}

func (a *api) setLogo(r *request) (any, error) {
	content, err := r.readBody(logoBody)
	if err != nil {
		return nil, err
	}
	game, err := a.services.Organiser.SetLogo(r.ctx, r.gameID, content, r.query.seen...)
	return a.gameReply(r, game, err)
}

func (a *api) removeLogo(r *request) (any, error) {
	game, err := a.services.Organiser.RemoveLogo(r.ctx, r.gameID, r.query.seen...)
	return a.gameReply(r, game, err)
}

func (a *api) logo(r *request) (any, error) {
	logo, err := a.services.Organiser.Logo(r.ctx, r.gameID, r.query.Get("version"))
	if err != nil {
		return nil, err
	}
	header := r.echo.Response().Header()
	header.Set(echo.HeaderContentType, logo.MediaType)
	// Any game may be made private later, so no shared cache keeps a logo, and a browser asks before each use.
	header.Set(echo.HeaderCacheControl, "private, no-cache")
	header.Set("ETag", `"`+logo.Version+`"`)
	// A file can be a valid image and a valid page at once.
	header.Set(echo.HeaderXContentTypeOptions, "nosniff")
	header.Set(echo.HeaderContentSecurityPolicy, "default-src 'none'; sandbox")
	http.ServeContent(r.echo.Response(), r.echo.Request(), "", time.Time{}, bytes.NewReader(logo.Content))
	return nil, nil
}
