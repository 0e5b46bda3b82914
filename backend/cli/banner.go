package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/mattn/go-isatty"
	"github.com/skip2/go-qrcode"

	"ladder/configs"
)

// printBanner tells the person who started the server what to open next.
func (s *server) printBanner(w io.Writer) {
	admin := s.client()
	fmt.Fprintf(w, "\nLadder %s is running at stage %s.\n\n", version(), s.config.Stage)
	join := cmp.Or(s.config.PublicURL, urlsOf(s.address)[0])
	if code, err := qrcode.New(join, qrcode.Low); err == nil {
		fmt.Fprintln(w, code.ToSmallString(false))
	}
	fmt.Fprintf(w, "  Players    选手    %s\n", join)
	if admin.Credential != "" {
		data, _ := filepath.Abs(s.config.Data)
		link := admin.URL + "/admin"
		advice := signInAdvice(s.config, data)
		if isTerminal(w) {
			link = adminLink(admin)
			advice = "Open the admin link to set up the contest, and keep it to yourself. 请打开管理链接设置比赛，不要外传。"
		}
		fmt.Fprintf(w, "  Projector  大屏    %s/projector\n", admin.URL)
		fmt.Fprintf(w, "  Admin      管理    %s\n", link)
		fmt.Fprintf(w, "  Data       数据    %s\n", data)
		fmt.Fprintf(w, "\n%s\n", advice)
	}
	for _, note := range s.Notes {
		fmt.Fprintln(w, note)
	}
	fmt.Fprint(w, "Press Ctrl-C to stop. 按 Ctrl-C 停止。\n\n")
}

// signInAdvice is for a banner that goes to a log, and so cannot show the token.
func signInAdvice(config configs.Config, data string) string {
	if config.Auth.AdminToken != "" {
		return "Sign in to the console with auth.admin_token, or run `ladder link` with the same settings. 请用 auth.admin_token 登录控制台。"
	}
	return fmt.Sprintf(`For the admin link, run this. 运行此命令可获得管理链接: ladder link --data "%s"`, data)
}

// isTerminal reports whether a person reads w. Any other output is a log, which must hold no credential.
func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && (isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd()))
}
