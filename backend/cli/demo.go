package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"ladder/backend"
	"ladder/backend/cli/client"
	"ladder/backend/cli/demo"
	"ladder/configs"
	"ladder/stages"
)

// demoListen is not a real contest's port, because v1 keeps its scores in the browser by address.
const demoListen = ":8090"

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "demo", Short: "Run a stage with simulated players, in a scratch directory", Args: cobra.NoArgs,
		Long: "Run a stage with simulated players, on " + demoListen + " unless --listen says otherwise.\n" +
			"It uses private services in a scratch directory, which is removed at the end, and never touches real data.",
		RunE: configured(func(cmd *cobra.Command, given configs.Config, _ []string) error {
			if cmd.Flag("data").Changed {
				return errors.New("the demo keeps its simulated scores in a scratch directory, so it takes no --data")
			}
			if !given.StageGiven {
				given.Stage = configs.Default().Stage // whatever a real contest's directory last ran
			}
			return withScratch(given.Stage, func(config configs.Config) error {
				config.PublicURL = given.PublicURL
				config.Auth = given.Auth
				config.Limits = given.Limits
				config.TrustedProxies = given.TrustedProxies
				config.Listen = demoListen
				if given.Listen != configs.Default().Listen || cmd.Flag("listen").Changed {
					config.Listen = given.Listen
				}
				return runDemo(cmd, config)
			})
		}),
	}
}

func runDemo(cmd *cobra.Command, config configs.Config) error {
	var wrap func(http.Handler) http.Handler
	if stages.Has(config.Stage, backend.CanOffline) {
		wrap = demo.WithOfflinePlayers
	}
	s, err := startServer(cmd.Context(), config, wrap)
	if err != nil {
		return err
	}
	crowd, err := demo.Gather(cmd.Context(), s.client())
	if err != nil {
		client.CloseIdle()
		return errors.Join(fmt.Errorf("setting up the demo: %w", err), s.stop())
	}
	var token string
	if isTerminal(cmd.OutOrStdout()) && config.Auth.AdminToken == "" { // a configured one may be a real contest's too
		token = s.client().Credential
	}
	s.Notes = append(s.Notes, crowd.Hints(token)...)
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	go func() {
		crowd.Play(ctx)
		client.CloseIdle()
	}()
	return s.announceAndWait(cmd)
}
