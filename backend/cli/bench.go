package cli

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"ladder/backend"
	"ladder/backend/cli/bench"
	"ladder/backend/cli/client"
	"ladder/configs"
)

const benchLimitsNote = "The load uses the admin token, so the limits on callers without a key do not apply."

func benchCommand() *cobra.Command {
	var options bench.Options
	cmd := &cobra.Command{
		Use: "bench", Short: "Measure a deployment's rates, latency and push lag", Args: cobra.NoArgs,
		Long: "Measure a deployment's rates, latency and push lag. On a running server of v4 or later\n" +
			"it works in a temporary game, unscreened, and deletes it. Otherwise it starts a scratch instance\n" +
			"of the stage on this machine, with private services.\n" +
			"Real boards are never written to, but share the machines with the load.\n" + benchLimitsNote,
		RunE: configured(func(cmd *cobra.Command, config configs.Config, _ []string) error {
			if options.Players < 1 || options.Connections < 1 || options.Watchers < 0 || options.Duration <= 0 {
				return errors.New("--players, --connections and --duration must be above 0, and --watchers at least 0")
			}
			return withBenchServer(cmd, config, func(c client.Client) error { return measure(cmd, c, options) })
		}),
	}
	cmd.Flags().IntVar(&options.Players, "players", 100_000, "`number` of players on the board")
	cmd.Flags().IntVar(&options.Connections, "connections", 64, "`number` of requests under way at once")
	cmd.Flags().IntVar(&options.Watchers, "watchers", 500, "`number` of streams for the push lag")
	cmd.Flags().DurationVar(&options.Duration, "duration", 5*time.Second, "`time` for each operation")
	addURLFlag(cmd)
	return cmd
}

// withBenchServer uses the running server if that can have a temporary game, and otherwise a scratch one.
func withBenchServer(cmd *cobra.Command, config configs.Config, use func(client.Client) error) error {
	running, err := runningServer(cmd, config)
	if err != nil {
		return err
	}
	if running.URL != "" {
		stage, err := running.Stage(cmd.Context())
		if err != nil {
			return fmt.Errorf("no Ladder answers at %s: %w", running.URL, err)
		}
		wantsAnother := config.StageGiven && config.Stage != stage.Name
		if cmd.Flag("url").Changed || !wantsAnother {
			if stage.Can(backend.CanHostGames) {
				return use(running)
			}
			config.Stage = stage.Name
		}
	}
	if config.Stage == "v1" {
		return errors.New("v1 ranks in the browser, so there is no server to measure")
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Using a scratch instance of %s on this machine, not the deployment.\n", config.Stage)
	return withScratch(config.Stage, func(scratch configs.Config) error { return serveFor(cmd.Context(), scratch, use) })
}

func measure(cmd *cobra.Command, c client.Client, options bench.Options) error {
	out := cmd.OutOrStdout()
	bar := newProgressBar(cmd.ErrOrStderr())
	defer bar.clear()
	options.Progress = bar.show
	const row = "%-14s %10s %9s %9s %9s %9s %7s\n"
	fmt.Fprintln(out, benchLimitsNote)
	fmt.Fprintf(out, "%s: %d players, %d connections, %s each\n\n", c.URL, options.Players, options.Connections, options.Duration)
	var header sync.Once
	var failures []error
	err := bench.Run(cmd.Context(), c, options, func(r bench.Result) {
		ms := func(d time.Duration) string { return fmt.Sprintf("%.1f", d.Seconds()*1000) }
		rate := "-"
		if r.PerSecond > 0 {
			rate = fmt.Sprintf("%.0f", r.PerSecond)
		}
		bar.clear()
		header.Do(func() {
			fmt.Fprintf(out, row, "OPERATION", "A SECOND", "P50 MS", "P95 MS", "P99 MS", "MAX MS", "FAILED")
		})
		fmt.Fprintf(out, row, r.Operation, rate, ms(r.P50), ms(r.P95), ms(r.P99), ms(r.Max), fmt.Sprint(r.Failed))
		if r.Failure != nil {
			failures = append(failures, fmt.Errorf("%s: %w", r.Operation, r.Failure))
		}
	})
	return errors.Join(append(failures, err)...)
}
