package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"ladder/backend"
	"ladder/configs"
	"ladder/stages"
)

// client calls a server's API with the admin token.
type client struct {
	url, token string
}

func addURLFlag(cmd *cobra.Command) {
	cmd.Flags().String("url", "", "`URL` of a running server, with its token in LADDER_AUTH__ADMIN_TOKEN (default: the data directory's)")
}

// withServer gives use a client of the server that the command is aimed at: the one at --url, the one
// that is running on the data directory, or else one that runs on loopback for as long as use does.
// Commands thus have one way in, and never write beside a running server.
func withServer(cmd *cobra.Command, config configs.Config, use func(client) error) error {
	state, err := stages.ReadState(config.Data)
	if err != nil {
		return err
	}
	url := strings.TrimRight(cmd.Flag("url").Value.String(), "/")
	if url == "" {
		// Looking at a directory must not move it to another stage.
		if !config.StageGiven && state.Stage != "" {
			config.Stage = state.Stage
		}
		config.Listen = "127.0.0.1:0"
		s, err := startServer(cmd.Context(), config, stages.Options{})
		if err == nil {
			return errors.Join(use(client{localURL(s.address), s.Secrets()[backend.AdminToken]}), s.stop())
		}
		if url = state.URL; !errors.Is(err, stages.ErrInUse) || url == "" {
			return err
		}
	}
	kept, err := stages.KeptAdminToken(config.Data)
	if err != nil {
		return err
	}
	return use(client{url, cmp.Or(config.Auth.AdminToken, kept)})
}

// apiError is a server's refusal.
type apiError struct {
	Code    string     `json:"code"`
	Message string     `json:"message"`
	Line    int        `json:"line"`
	Rows    []apiError `json:"rows"`
}

func (e *apiError) Error() string {
	message := e.Message
	if e.Code == "unauthorized" {
		message = "the server refused the admin token; give the one it runs with in LADDER_AUTH__ADMIN_TOKEN or --config"
	}
	for _, row := range e.Rows {
		message += fmt.Sprintf("\n  line %d: %s", row.Line, row.Message)
	}
	return message
}

// do returns the body of a successful reply, which the caller closes.
func (c client) do(ctx context.Context, method, path string, body io.Reader) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, nil
	}
	defer response.Body.Close()
	var refusal struct{ Error *apiError }
	if json.NewDecoder(response.Body).Decode(&refusal) != nil || refusal.Error == nil {
		return nil, fmt.Errorf("%s answered %s", c.url, response.Status)
	}
	return nil, refusal.Error
}

// call decodes a successful reply into result.
func (c client) call(ctx context.Context, method, path string, body io.Reader, result any) error {
	reply, err := c.do(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer reply.Close()
	return json.NewDecoder(reply).Decode(result)
}
