package cli

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ladder/backend"
	"ladder/backend/cli/client"
	"ladder/backend/lib/disk"
	"ladder/configs"
	"ladder/stages/datadir"
)

// boardFlags go to the server as query parameters of the same names.
var boardFlags = map[string]string{
	"department": "export only the department with this `name`",
	"team":       "export only the team with this `name`",
	"groups":     "export the table of one `kind` of group: department, team or region",
	"dimension":  "export one `period`: daily, weekly or monthly (from v4)",
	"date":       "a `day` in that period, such as 2027-01-15 (default: today)",
}

func exportCommand() *cobra.Command {
	var game, format string
	var round int
	cmd := &cobra.Command{
		Use:   "export [FILE]",
		Short: "Export the standings (csv, xlsx) or every submission (json)",
		Long:  "Export the standings (csv, xlsx) or every submission (json), to FILE or standard output.\nThe server may be running or not.",
		Args:  cobra.MaximumNArgs(1),
		RunE: configured(func(cmd *cobra.Command, config configs.Config, args []string) error {
			if !cmd.Flag("url").Changed && !datadir.HasData(config) {
				return fmt.Errorf("there is no contest in %s; name its directory with --data", config.Data)
			}
			file := cmp.Or(cmp.Or(args...), "-")
			extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(file), "."))
			query := url.Values{"format": {cmp.Or(format, extension)}}
			if round != 0 {
				query.Set("round", strconv.Itoa(round))
			}
			for name := range boardFlags {
				if value := cmd.Flag(name).Value.String(); value != "" {
					query.Set(name, value)
				}
			}
			return withServer(cmd, config, func(c client.Client) error {
				body, err := c.Open(cmd.Context(), http.MethodGet, "/api/admin/games/"+url.PathEscape(game)+"/export?"+query.Encode(), nil)
				if err != nil {
					return err
				}
				defer body.Close()
				return save(file, cmd.OutOrStdout(), body)
			})
		}),
	}
	cmd.Flags().StringVar(&game, "game", backend.QuizID, "`id` of the game to export")
	cmd.Flags().StringVar(&format, "format", "", "csv, xlsx or json (default: by the file's name, else csv)")
	cmd.Flags().IntVar(&round, "round", 0, "`number` of an earlier round (default: the current one)")
	for name, usage := range boardFlags {
		cmd.Flags().String(name, "", usage)
	}
	addURLFlag(cmd)
	return cmd
}

// save replaces file only once all of the content has arrived.
func save(file string, stdout io.Writer, content io.Reader) error {
	write := func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	}
	if file == "-" {
		return write(stdout)
	}
	staged, err := disk.Stage(file, write)
	if err != nil {
		return err
	}
	return disk.Rename(staged, file)
}
