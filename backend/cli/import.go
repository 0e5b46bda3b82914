package cli

import (
	"errors"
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

// sheetFlags go to the server as query parameters of the same names, with _ for -.
var sheetFlags = map[string]string{
	"mode":       "`add` the rows that are new (the default), or replace the table with the sheet",
	"sheet":      "`name` of the worksheet",
	"encoding":   "`label` of a text file's encoding, such as gbk, euc-kr or windows-1252",
	"header-row": "`number` of the row that has the headers",
	"dates":      "`order` of a date such as 12/4/2026: dmy or mdy",
	"timezone":   "`zone` of the times that name none, such as Australia/Sydney (default: the game's)",
}

func importCommand() *cobra.Command {
	var game, undo string
	var columns []string
	var dryRun, allTime bool
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Import results from CSV, TSV, XLSX or JSON (- reads standard input)",
		Long: "Import results from CSV, TSV, XLSX or JSON. If any row is bad, nothing is imported.\n" +
			"--dry-run shows how the file is read and what would change. The server may be running or not.",
		Args: func(cmd *cobra.Command, args []string) error {
			if undo != "" {
				return cobra.NoArgs(cmd, args)
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
		RunE: configured(func(cmd *cobra.Command, config configs.Config, args []string) error {
			if undo != "" {
				return withServer(cmd, config, func(c client.Client) error { return undoImport(cmd, c, undo) })
			}
			file, err := load(args[0], cmd.InOrStdin())
			if err != nil {
				return err
			}
			query := url.Values{"dry_run": {fmt.Sprint(dryRun)}, "column": columns}
			if allTime {
				query.Set("all_time", "true")
			}
			for name := range sheetFlags {
				if value := cmd.Flag(name).Value.String(); value != "" {
					query.Set(strings.ReplaceAll(name, "-", "_"), value)
				}
			}
			path := "/api/admin/games/" + url.PathEscape(game) + "/import?" + query.Encode()
			return withServer(cmd, config, func(c client.Client) error { return sendSheet(cmd, c, path, file, dryRun) })
		}),
	}
	cmd.Flags().StringVar(&game, "game", backend.QuizID, "`id` of the game to import into")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show how the file is read and what would change, but import nothing")
	cmd.Flags().StringArrayVar(&columns, "column", nil, "which column holds a field, as `FIELD:HEADER`; may be repeated")
	cmd.Flags().BoolVar(&allTime, "all-time", false, "count the rows that have no date on the all-time board only")
	cmd.Flags().StringVar(&undo, "undo", "", "undo the import with this `id`, in place of reading a file")
	for name, usage := range sheetFlags {
		cmd.Flags().String(name, "", usage)
	}
	cmd.MarkFlagsMutuallyExclusive("undo", "dry-run")
	addURLFlag(cmd)
	return cmd
}

func load(file string, stdin io.Reader) ([]byte, error) {
	if file == "-" {
		return io.ReadAll(stdin)
	}
	return os.ReadFile(file)
}

func sendSheet(cmd *cobra.Command, c client.Client, path string, file []byte, dryRun bool) error {
	var report importReport
	err := c.Call(cmd.Context(), http.MethodPost, path, file, &report)
	if refusal, ok := errors.AsType[*client.Refusal](err); ok && refusal.Reading != nil {
		printReading(cmd.ErrOrStderr(), *refusal.Reading, true)
		if flag := cmd.Flag(strings.ReplaceAll(refusal.Field, "_", "-")); flag != nil {
			return fmt.Errorf("%w\n  on the command line, choose with --%s", err, flag.Name)
		}
	}
	if err == nil {
		report.print(cmd.OutOrStdout(), dryRun)
	}
	return err
}

func undoImport(cmd *cobra.Command, c client.Client, id string) error {
	err := c.Call(cmd.Context(), http.MethodDelete, "/api/admin/imports/"+url.PathEscape(id), nil, nil)
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), "The import is undone.")
	}
	return err
}
