package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"ladder/backend"
	"ladder/backend/cli/client"
	"ladder/configs"
)

func importCommand() *cobra.Command {
	var game string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Import results from CSV, TSV, XLSX or JSON (- reads standard input)",
		Long:  "Import results from CSV, TSV, XLSX or JSON. If any row is bad, nothing is imported.\nThe server may be running or not.",
		Args:  cobra.ExactArgs(1),
		RunE: configured(func(cmd *cobra.Command, config configs.Config, args []string) error {
			file, err := load(args[0], cmd.InOrStdin())
			if err != nil {
				return err
			}
			return withServer(cmd, config, func(c client.Client) error {
				var report importReport
				path := fmt.Sprintf("/api/admin/games/%s/import?dry_run=%t", url.PathEscape(game), dryRun)
				if err := c.Call(cmd.Context(), http.MethodPost, path, file, &report); err != nil {
					return err
				}
				report.print(cmd.OutOrStdout(), dryRun)
				return nil
			})
		}),
	}
	cmd.Flags().StringVar(&game, "game", backend.QuizID, "`id` of the game to import into")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "check the file and report, but import nothing")
	addURLFlag(cmd)
	return cmd
}

func load(file string, stdin io.Reader) ([]byte, error) {
	if file == "-" {
		return io.ReadAll(stdin)
	}
	return os.ReadFile(file)
}

type importReport struct {
	Imported        int      `json:"imported"`
	Duplicates      int      `json:"duplicates"`
	PossibleRepeats int      `json:"possible_repeats"`
	Players         int      `json:"players"`
	NewDepartments  []string `json:"new_departments"`
}

func (r importReport) print(w io.Writer, dryRun bool) {
	verb := "Imported"
	if dryRun {
		verb = "Would import"
	}
	fmt.Fprintf(w, "%s: %d. Already there: %d. Players in the file: %d.\n", verb, r.Imported, r.Duplicates, r.Players)
	if r.PossibleRepeats > 0 {
		fmt.Fprintf(w, "Rows that equal one of an earlier sheet, and count again as they have no date: %d.\n", r.PossibleRepeats)
	}
	if len(r.NewDepartments) > 0 {
		fmt.Fprintf(w, "New departments: %s\n", strings.Join(r.NewDepartments, ", "))
	}
}
