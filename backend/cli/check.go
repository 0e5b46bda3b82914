package cli

import (
	"github.com/spf13/cobra"

	"ladder/backend/cli/check"
	"ladder/configs"
)

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use: "check", Short: "Check the configuration, the stored data and the services", Args: cobra.NoArgs,
		Long: "Check the configuration, the stored data, the services, and that every board agrees with its log.\n" +
			"The server may be running or not. Nothing is written, except that, as with any read,\n" +
			"a board with a damaged key is marked for rebuilding. The exit status is 1 if a line says FAIL.",
		RunE: configured(func(cmd *cobra.Command, config configs.Config, _ []string) error {
			return check.Run(cmd.Context(), config, cmd.OutOrStdout())
		}),
	}
}
