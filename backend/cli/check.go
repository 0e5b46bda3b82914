package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ladder/configs"
	"ladder/stages"
)

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use: "check", Short: "Check the configuration, the stored data and the services", Args: cobra.NoArgs,
		Long: "Check the configuration, the stored data, the services, and that every board agrees with its log.\n" +
			"The server may be running or not. Nothing is written, except that, as with any read,\n" +
			"a board with a damaged key is marked for rebuilding. The exit status is 1 if a line says FAIL.",
		RunE: configured(func(cmd *cobra.Command, config configs.Config, _ []string) error {
			var failure error
			stages.Check(cmd.Context(), config, func(finding stages.Finding) {
				verdict, detail := "ok  ", finding.Detail
				if finding.Err != nil {
					verdict, detail, failure = "FAIL", finding.Err.Error(), errors.New("the check failed")
				} else if finding.Warning {
					verdict = "warn"
				}
				fmt.Fprintf(cmd.OutOrStdout(), "%s  %-14s %s\n", verdict, finding.Subject, detail)
			})
			return failure
		}),
	}
}
