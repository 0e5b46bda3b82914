// Package cli is Ladder's command line, with a file for each command.
package cli

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/inconshreveable/mousetrap"
	"github.com/spf13/cobra"

	"ladder/configs"
	"ladder/stages/datadir"
)

// Main runs the command that args name, and returns the exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once

	cobra.MousetrapHelpText = "" // on Windows, a double click is how the organiser starts it
	root := &cobra.Command{
		Use:   "ladder",
		Short: "A leaderboard server that grows by configuration alone",
		Long: "Ladder is a leaderboard server that grows by configuration alone.\n" +
			"With no command it serves, and prints the addresses to open.",
		Args: cobra.NoArgs, RunE: configured(serve), SilenceUsage: true, SilenceErrors: true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	defaults := configs.Default()
	flags := root.PersistentFlags()
	flags.String("config", "", "YAML configuration `file`")
	flags.String("stage", "", fmt.Sprintf("`stage` to run: %s to %s (default: the one that the data directory last ran, or %s for a new one)",
		configs.Stages[0], configs.Stages[len(configs.Stages)-1], defaults.Stage))
	flags.String("listen", defaults.Listen, "`address` to serve on")
	flags.String("data", defaults.Data, "`directory` to keep the data in")
	root.AddCommand(checkCommand(), linkCommand(), importCommand(), exportCommand(), restoreCommand(),
		demoCommand(), benchCommand(), shardsCommand(), versionCommand())
	root.SetArgs(args)
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "ladder:", err)
		holdWindowOpen()
		return 1
	}
	return 0
}

// holdWindowOpen lets someone who started the program by a double click read the error.
func holdWindowOpen() {
	if mousetrap.StartedByExplorer() {
		fmt.Fprintln(os.Stderr, "Press Enter to close this window. 按回车键关闭窗口。")
		_, _ = fmt.Scanln()
	}
}

// configured loads the configuration, settles the stage and sets up the log before a command runs.
func configured(run func(*cobra.Command, configs.Config, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		sources := configs.Sources{File: cmd.Flag("config").Value.String(), Environment: os.Environ(), Flags: map[string]any{}}
		for _, key := range []string{"stage", "listen", "data"} {
			if flag := cmd.Flag(key); flag.Changed {
				sources.Flags[key] = flag.Value.String()
			}
		}
		config, err := configs.Load(sources)
		if err != nil {
			return err
		}
		options := &slog.HandlerOptions{Level: config.Log.SlogLevel()}
		var handler slog.Handler = slog.NewTextHandler(cmd.ErrOrStderr(), options)
		if config.Log.Format == "json" {
			handler = slog.NewJSONHandler(cmd.ErrOrStderr(), options)
		}
		slog.SetDefault(slog.New(handler))
		return run(cmd, datadir.AsLastRun(config), args)
	}
}
