package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"ladder/backend/cli/client"
	"ladder/backend/shards"
	"ladder/configs"
)

func shardsCommand() *cobra.Command {
	var dryRun bool
	var partition int
	parent := &cobra.Command{
		Use: "shards", Short: "List the Redis shards, and move games between them while they run (stage v6)",
		Long: "List the Redis shards, and move games between them while they run.\nA move that is interrupted can simply be run again.",
	}
	parent.PersistentFlags().BoolVar(&dryRun, "dry-run", false, "show what would be done, and change nothing")
	add := func(use, short string, args int, run func(*cobra.Command, client.Client, []string) error) *cobra.Command {
		cmd := &cobra.Command{
			Use: use, Short: short, Args: cobra.ExactArgs(args),
			RunE: configured(func(cmd *cobra.Command, config configs.Config, args []string) error {
				return withServer(cmd, config, func(c client.Client) error { return run(cmd, c, args) })
			}),
		}
		addURLFlag(cmd)
		parent.AddCommand(cmd)
		return cmd
	}
	add("list", "Show each shard's games and load", 0, listShards)
	add("add REDIS_URL", "Add a shard for new games; rebalance then brings it a share of the others", 1,
		func(cmd *cobra.Command, c client.Client, args []string) error {
			return addShard(cmd, c, args[0], dryRun)
		})
	move := add("move GAME SHARD", "Move a game, or one partition of it", 2, func(cmd *cobra.Command, c client.Client, args []string) error {
		request := shards.Rearrangement{Operation: "move", GameID: args[0], Shard: args[1], DryRun: dryRun}
		if cmd.Flag("partition").Changed {
			request.Partition = &partition
		}
		return rearrange(cmd, c, request)
	})
	move.Flags().IntVar(&partition, "partition", 0, "`number` of the partition, from 0, for a game that has several")
	add("rebalance", "Move every game to where hashing puts it", 0, func(cmd *cobra.Command, c client.Client, _ []string) error {
		return rearrange(cmd, c, shards.Rearrangement{Operation: "rebalance", DryRun: dryRun})
	})
	add("drain SHARD", "Move everything off a shard, alive or dead, and give it no new games", 1, func(cmd *cobra.Command, c client.Client, args []string) error {
		return rearrange(cmd, c, shards.Rearrangement{Operation: "drain", Shard: args[0], DryRun: dryRun})
	})
	return parent
}

func listShards(cmd *cobra.Command, c client.Client, _ []string) error {
	var report shards.Report
	if err := c.Call(cmd.Context(), http.MethodGet, "/api/admin/shards", nil, &report); err != nil {
		return err
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SHARD\tLOCATION\tGAMES\tPARTITIONS\tKEYS\tMEMORY\tOPS/S\tSTATE")
	for _, shard := range report.Shards {
		state := "in service"
		if shard.Drained {
			state = "drained"
		} else if shard.Problem != "" {
			state = "down: " + shard.Problem
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%.1f MB\t%d\t%s\n",
			shard.ID, shard.Location, len(shard.Games), shard.Partitions, shard.Keys, float64(shard.Bytes)/1e6, shard.OpsPerSecond, state)
	}
	fmt.Fprintf(table, "\nBalance: %.2f (1 is even)\n", report.Balance)
	return table.Flush()
}

func addShard(cmd *cobra.Command, c client.Client, url string, dryRun bool) error {
	var shard shards.Shard
	if err := c.Call(cmd.Context(), http.MethodPost, "/api/admin/shards", client.Object{"url": url, "dry_run": dryRun}, &shard); err != nil {
		return err
	}
	if dryRun {
		fmt.Fprintf(cmd.OutOrStdout(), "%s is fit to be a shard. Nothing was changed.\n", shard.Location)
	} else {
		fmt.Fprintf(cmd.OutOrStdout(), "%s is in service as %s. Run `ladder shards rebalance` to bring it existing games.\n", shard.Location, shard.ID)
	}
	return nil
}

func rearrange(cmd *cobra.Command, c client.Client, request shards.Rearrangement) error {
	reply, err := c.Open(cmd.Context(), http.MethodPost, "/api/admin/shards/moves", request)
	if err != nil {
		return err
	}
	defer reply.Close()
	out := cmd.OutOrStdout()
	bar := newProgressBar(cmd.ErrOrStderr())
	defer bar.clear()
	var moves []shards.Move
	events := json.NewDecoder(reply)
	for {
		var event struct {
			shards.MoveEvent
			Error *client.Refusal `json:"error"`
		}
		if err := events.Decode(&event); err != nil {
			return errors.New("the server went away before the moves were finished; nothing is lost, so run this again")
		}
		switch event.Type {
		case "plan":
			moves = event.Moves
		case "progress":
			ofThisMove := float64(event.Done) / float64(max(event.Of, event.Done, 1))
			bar.show((float64(event.Index)+ofThisMove)/float64(len(moves)), describeMove(moves[event.Index]))
		case "moved":
			bar.clear()
			fmt.Fprintln(out, "moved", describeMove(moves[event.Index]))
		case "done":
			printOutcome(out, moves, request.DryRun)
			return nil
		case "error":
			return event.Error
		}
	}
}

func describeMove(move shards.Move) string {
	what := move.GameID
	if move.Of > 1 {
		what += fmt.Sprintf(" (partition %d)", move.Partition)
	}
	return fmt.Sprintf("%s from %s to %s", what, move.From, move.To)
}

func printOutcome(w io.Writer, moves []shards.Move, dryRun bool) {
	if !dryRun {
		fmt.Fprintf(w, "Done. Moves made: %d.\n", len(moves))
		return
	}
	for _, move := range moves {
		fmt.Fprintln(w, "would move", describeMove(move))
	}
	fmt.Fprintf(w, "Nothing was changed. Moves needed: %d.\n", len(moves))
}
