package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"ladder/backend"
	"ladder/configs"
	"ladder/stages"
	"ladder/stages/datadir"
)

func restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "restore [DUMP]",
		Short: "Restore the database from a dump, or accept one that was restored by other means",
		Long: "Load DUMP, which `pg_dump --format=custom` has made, and carry on from it. A private database is set\n" +
			"aside and replaced; the one at postgres.url must be empty. With no DUMP, accept the database as it now is,\n" +
			"after a failover or a restore by other means. Stop the server first. One run does for every instance.",
		Args: cobra.MaximumNArgs(1),
		RunE: configured(restore),
	}
}

func restore(cmd *cobra.Command, config configs.Config, args []string) error {
	out := cmd.OutOrStdout()
	decided := stages.Has(config.Stage, backend.CanPush) // the operator or the directory names a stage with a database
	if !decided && config.StageGiven {
		return fmt.Errorf("%s has no database to restore; name a later stage with --stage", config.Stage)
	}
	chooseStage := func(last string) string {
		switch {
		case decided:
			return config.Stage
		case stages.Has(last, backend.CanHostGames):
			return last
		default:
			return stages.FirstWith(backend.CanHostGames) // which shows every game that a dump may hold
		}
	}
	restored, err := datadir.Restore(cmd.Context(), datadir.RestoreOptions{
		Config: config, HasPeers: stages.Has(config.Stage, backend.CanFanOut), Dump: cmp.Or(args...), ChooseStage: chooseStage,
		SetAside: func(path string) { fmt.Fprintf(out, "Set aside: %s\n", path) },
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Restored. Games: %d. Scores: %d. Start Ladder as usual; this directory runs stage %s.\n",
		restored.Games, restored.Scores, restored.Stage)
	fmt.Fprintln(out, "Repeat any erasure or ban that came after the copy, and make private again any game that was public in it.")
	return nil
}
