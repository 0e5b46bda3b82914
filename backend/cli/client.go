package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"ladder/backend/auth"
	"ladder/backend/cli/client"
	"ladder/configs"
	"ladder/stages/datadir"
)

func addURLFlag(cmd *cobra.Command) {
	cmd.Flags().String("url", "", "`URL` of a running server, with its token in LADDER_AUTH__ADMIN_TOKEN (default: the data directory's)")
}

// runningServer returns a client of the server at --url, or of the one that is running on the data
// directory. If there is neither, it has the directory's token and no URL.
func runningServer(cmd *cobra.Command, config configs.Config) (client.Client, error) {
	state, err := datadir.ReadState(config.Data)
	if err != nil {
		return client.Client{}, err
	}
	var own string
	if datadir.InUse(config.Data) {
		own = state.URL
	}
	url := cmp.Or(strings.TrimRight(cmd.Flag("url").Value.String(), "/"), own)
	if url != own { // the directory's token is for its own server alone
		return client.Client{URL: url, Credential: config.Auth.AdminToken}, nil
	}
	kept, err := datadir.KeptAdminToken(config.Data)
	return client.Client{URL: url, Credential: cmp.Or(config.Auth.AdminToken, kept)}, err
}

// withServer gives use a client of the running server, or else of one that runs on loopback for as long
// as use does. Commands thus have one way in, and never write beside a running server.
func withServer(cmd *cobra.Command, config configs.Config, use func(client.Client) error) error {
	running, err := runningServer(cmd, config)
	if err != nil {
		return err
	}
	if running.URL != "" {
		return use(running)
	}
	return serveFor(cmd.Context(), config, use)
}

func serveFor(ctx context.Context, config configs.Config, use func(client.Client) error) error {
	config.Listen = "127.0.0.1:0"
	s, err := startServer(ctx, config, nil)
	if err != nil {
		return err
	}
	err = use(s.client())
	client.CloseIdle()
	return errors.Join(err, s.stop())
}

func (s *server) client() client.Client {
	return client.Client{URL: localURL(s.address), Credential: s.Secrets()[auth.AdminToken]}
}

// withScratch gives use the configuration of a stage that shares nothing with any other: private
// services, in a directory that is removed afterwards.
func withScratch(stage string, use func(configs.Config) error) error {
	dir, err := os.MkdirTemp("", "ladder-scratch-")
	if err != nil {
		return err
	}
	config := configs.Default()
	config.Stage, config.StageGiven = stage, true
	config.Data = dir
	return errors.Join(use(config), os.RemoveAll(dir))
}
