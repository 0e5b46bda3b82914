package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"ladder/backend/cli/client"
	"ladder/configs"
)

// linkTimeout is how long a running server has to confirm the token.
const linkTimeout = 10 * time.Second

func linkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "link", Short: "Print the admin link", Args: cobra.NoArgs,
		Long: "Print the link that signs in to the console. It holds the admin token, so keep it to yourself.\n" +
			"The server may be running or not. Give this command the server's own --data or --config.",
		RunE: configured(func(cmd *cobra.Command, config configs.Config, _ []string) error {
			server, err := runningServer(cmd, config)
			if err != nil {
				return fmt.Errorf("cannot read the data directory: %w", err)
			}
			if server.URL != "" {
				err = confirmToken(cmd.Context(), server)
			} else {
				server.URL, err = nextURL(cmd.ErrOrStderr(), config, server.Credential)
			}
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), adminLink(server))
			return nil
		}),
	}
	addURLFlag(cmd)
	return cmd
}

func adminLink(server client.Client) string {
	return server.URL + "/admin#token=" + url.QueryEscape(server.Credential)
}

// nextURL returns the address that a start with this configuration would have. The directory's last
// address is no guide: it may be that of an import, which served for a moment.
func nextURL(stderr io.Writer, config configs.Config, token string) (string, error) {
	if token == "" {
		return "", fmt.Errorf("there is no admin token in %s; name the server's directory with --data, "+
			"or start Ladder first, at stage v2 or later", config.Data)
	}
	address, err := net.ResolveTCPAddr("tcp", config.Listen)
	if err != nil {
		return "", fmt.Errorf("configuration key listen: %w", err)
	}
	fmt.Fprintf(stderr, "Ladder is not running on %s. This link works once it is started with the same settings.\n", config.Data)
	return localURL(address), nil
}

// confirmToken keeps a dead link from being printed. A server that was given auth.admin_token refuses
// the generated token in its directory.
func confirmToken(ctx context.Context, server client.Client) error {
	ctx, cancel := context.WithTimeout(ctx, linkTimeout)
	defer cancel()
	err := server.Call(ctx, http.MethodGet, "/api/admin/addresses", nil, nil)
	if _, refused := errors.AsType[*client.Refusal](err); refused {
		return fmt.Errorf("the server at %s would refuse the link: %w", server.URL, err)
	}
	if err != nil {
		return fmt.Errorf("the server does not answer; if it is still starting, try again: %w", err)
	}
	return nil
}
