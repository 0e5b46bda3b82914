package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"ladder/configs"
	"ladder/stages"
)

func restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "restore [DUMP]",
		Short: "Restore the database from a dump, or accept one that was restored by other means",
		Long: "Load DUMP, which `pg_dump --format=custom` has made, and carry on from it. A private database is set\n" +
			"aside and replaced; the one at postgres.url must be empty. With no DUMP, accept the database as it now is,\n" +
			"after a failover or a restore by other means. Stop the server first. One run does for every instance.",
		Args: cobra.MaximumNArgs(1),
		RunE: configured(func(cmd *cobra.Command, config configs.Config, args []string) error {
			out := cmd.OutOrStdout()
			restored, err := stages.Restore(cmd.Context(), config, cmp.Or(args...))
			for _, path := range restored.SetAside {
				fmt.Fprintf(out, "Set aside: %s\n", path)
			}
			if err != nil {
				return err
			}
			fmt.Fprintf(out, "Restored. Games: %d. Scores: %d. Start Ladder as usual; this directory runs stage %s.\n",
				restored.Games, restored.Scores, restored.Stage)
			return nil
		}),
	}
}
