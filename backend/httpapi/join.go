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

func (a *api) joinRoutes() []Route {
	return []Route{
		public(http.MethodGet, "/api/join", a.join).taking("game"),
		public(http.MethodGet, "/api/join/qr.png", a.joinCode).taking("game"),
		public(http.MethodGet, "/api/games/:game/invitation", a.invitation),
		admin(http.MethodGet, "/api/admin/addresses", a.addresses),
	}
}

// joinURL is where a phone finds a game's page. An address that this request has come by is known to work.
func (a *api) joinURL(c echo.Context, gameID string) string {
	base := a.PublicURL
	if host := c.Request().Host; base == "" && reachesOthers(host) {
		base = "http://" + host
		if c.Scheme() == "https" {
			base = "https://" + host
		}
	} else if base == "" {
		base = a.Addresses()[0]
	}
	if gameID == backend.QuizID || gameID == "" {
		return base
	}
	return base + "/?game=" + url.QueryEscape(gameID)
}

func reachesOthers(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	if ip, err := netip.ParseAddr(host); err == nil {
		return !ip.IsLoopback() && !ip.IsUnspecified()
	}
	return host != "" && !strings.HasSuffix("."+strings.ToLower(host), ".localhost")
}

// invitationPage is a personal link less its token, which goes in the fragment: no server or proxy logs that.
func (a *api) invitationPage(c echo.Context, game *backend.Game) string {
	link := a.joinURL(c, game.ID)
	if game.ID == backend.QuizID {
		link += "/"
	}
	return link + "#invitation="
}

// joinTarget is the join URL of the game that the request asks about.
func (a *api) joinTarget(c echo.Context) (string, error) {
	q := queryOf(c)
	gameID := q.gameFilter()
	return a.joinURL(c, gameID), q.err
}

func (a *api) join(c echo.Context) error {
	link, err := a.joinTarget(c)
	return answer[map[string]string](c)(map[string]string{"url": link}, err)
}

func (a *api) joinCode(c echo.Context) error {
	link, err := a.joinTarget(c)
	if err != nil {
		return err
	}
	image, err := qrcode.Encode(link, qrcode.Medium, -qrModulePixels)
	if err != nil {
		return backend.ErrTooLong.On("Host", 255)
	}
	c.Response().Header()[echo.HeaderCacheControl] = noStore
	return c.Blob(http.StatusOK, "image/png", image)
}

func (a *api) invitation(c echo.Context) error {
	return answer[backend.Person](c)(a.can.Intake.Invitee(c.Request().Context(), gameParam(c), callerOf(c).Invitation))
}

func (a *api) addresses(c echo.Context) error { return list[string](c, "urls")(a.Addresses(), nil) }
