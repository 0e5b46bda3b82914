package httpapi

import (
	"mime"
	"regexp"

	"github.com/labstack/echo/v4"
)

// unfitForFileName matches what an id may hold, and a file's name on some system may not.
var unfitForFileName = regexp.MustCompile(`[^\w-]+`)

func (a *api) exportUser(r *request) (any, error) {
	filename := "player-" + unfitForFileName.ReplaceAllString(r.param("user"), "_") + ".json"
	header := r.echo.Response().Header()
	header.Set(echo.HeaderContentType, "application/json; charset=utf-8")
	header.Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": filename}))
	header.Set(echo.HeaderCacheControl, "no-store")
	return nil, a.services.Users.Export(r.ctx, r.caller, r.param("user"), r.echo.Response())
}
