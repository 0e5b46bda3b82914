package cli

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"

	"github.com/mattn/go-isatty"
	"github.com/skip2/go-qrcode"

	"ladder/backend"
	"ladder/configs"
)

// printBanner tells the person who started the server what to open next.
func printBanner(w io.Writer, config configs.Config, s *server) {
	join, local := cmp.Or(config.PublicURL, urlsOf(s.address)[0]), localURL(s.address)
	fmt.Fprintf(w, "\nLadder %s is running at stage %s.\n\n", version(), config.Stage)
	if code, err := qrcode.New(join, qrcode.Low); err == nil {
		fmt.Fprintln(w, code.ToSmallString(false))
	}
	fmt.Fprintf(w, "  Players    选手    %s\n", join)
	if token := s.Secrets()[backend.AdminToken]; token != "" {
		link := local + "/admin#token=" + url.QueryEscape(token)
		// Output that is not a terminal is a log, and the operator already knows a token that they chose.
		if config.Auth.AdminToken != "" && !isTerminal(w) {
			link = local + "/admin  (sign in with auth.admin_token)"
		}
		data, _ := filepath.Abs(config.Data)
		fmt.Fprintf(w, "  Projector  大屏    %s/projector\n", local)
		fmt.Fprintf(w, "  Admin      管理    %s\n", link)
		fmt.Fprintf(w, "  Data       数据    %s\n", data)
		fmt.Fprintln(w, "\nOpen the admin link to set up the contest, and keep it to yourself. 请打开管理链接设置比赛，不要外传。")
	}
	for _, note := range s.Notes {
		fmt.Fprintln(w, note)
	}
	fmt.Fprint(w, "Press Ctrl-C to stop. 按 Ctrl-C 停止。\n\n")
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && isatty.IsTerminal(file.Fd())
}
