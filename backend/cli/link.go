package cli

import (
	"fmt"
	"net/url"

	"github.com/spf13/cobra"

	"ladder/configs"
)

func linkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "link", Short: "Print the admin link", Args: cobra.NoArgs,
		RunE: configured(func(cmd *cobra.Command, config configs.Config, _ []string) error {
			server, err := runningServer(cmd, config)
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), server.URL+"/admin#token="+url.QueryEscape(server.Credential))
			return nil
		}),
	}
	addURLFlag(cmd)
	return cmd
}
