package httpapi

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/skip2/go-qrcode"

	"ladder/backend"
)

// qrModulePixels is the width of one square of the QR code.
const qrModulePixels = 16

// baseURL is where a phone finds the server. An address that this request has come by is known to work.
func (a *api) baseURL(r *request) string {
	host := r.echo.Request().Host
	switch {
	case a.options.PublicURL != "":
		return a.options.PublicURL
	case !othersCanReach(host):
		return a.options.Addresses()[0]
	case r.echo.Scheme() == "https":
		return "https://" + host
	default:
		return "http://" + host
	}
}

func othersCanReach(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	if ip, err := netip.ParseAddr(host); err == nil {
		return !ip.IsLoopback() && !ip.IsUnspecified()
	}
	return host != "" && !strings.HasSuffix("."+strings.ToLower(host), ".localhost")
}

// joinURL is where a phone finds a game's page.
func (a *api) joinURL(r *request, gameID string) string {
	if isFrontPageGame(gameID) {
		return a.baseURL(r)
	}
	return a.baseURL(r) + "/?game=" + url.QueryEscape(gameID)
}

// invitationPrefix is a personal link without its token. That goes in the fragment, which no server or
// proxy logs.
func (a *api) invitationPrefix(r *request, gameID string) string {
	if isFrontPageGame(gameID) {
		return a.baseURL(r) + "/#invitation="
	}
	return a.joinURL(r, gameID) + "#invitation="
}

func (a *api) join(r *request) (any, error) {
	return map[string]string{"url": a.joinURL(r, r.gameID)}, nil
}

func (a *api) joinCode(r *request) (any, error) {
	image, err := qrcode.Encode(a.joinURL(r, r.gameID), qrcode.Medium, -qrModulePixels)
	if err != nil {
		return nil, backend.ErrTooLong.On("Host", 255)
	}
	r.echo.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return nil, r.echo.Blob(http.StatusOK, "image/png", image)
}

func (a *api) invitee(r *request) (any, error) {
	return a.services.Intake.Invitee(r.ctx, r.gameID, r.caller.Invitation)
}

func (a *api) addresses(*request) (any, error) {
	return list("urls", a.options.Addresses()), nil
}
