package demo

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"net/http"
	"time"

	"ladder/backend"
	"ladder/backend/cli/client"
	"ladder/backend/ranking"
)

const (
	memberCount = 120
	pastDays    = 21
	arcade      = "arcade"
)

// member is a simulated player who has signed up.
type member struct {
	UserID string `json:"user_id"`
	Token  string `json:"token"`
}

// games shows each score type, and both orders.
var games = []struct {
	id       string
	settings client.Object
	score    func(form float64) float64
}{
	{
		arcade,
		client.Object{"game_name": "街机 Arcade" + label, "tiers": []client.Object{
			{"name": "青铜 Bronze", "min_score": 0}, {"name": "白银 Silver", "min_score": 6000}, {"name": "黄金 Gold", "min_score": 8000},
		}},
		func(form float64) float64 { return math.Round(10_000 * form) },
	},
	{
		"league",
		client.Object{"game_name": "联赛 League" + label, "score_type": "cumulative", "ties": "shared", "partitions": 2},
		func(form float64) float64 { return math.Round(20 * form) },
	},
	{
		"sprint",
		client.Object{"game_name": "短跑 Sprint" + label, "order": "asc", "decimals": 2},
		func(form float64) float64 { return math.Round(1600-600*form) / 100 },
	},
}

func (c *Crowd) signUp(ctx context.Context) error {
	var regions ranking.Regions
	if c.stage.Can(backend.CanLocate) {
		if err := c.admin.Call(ctx, http.MethodGet, "/api/regions", nil, &regions); err != nil {
			return err
		}
	}
	c.members = make([]member, memberCount)
	for player := range c.members {
		user := client.Object{"name": nameOf(player)}
		if len(regions.IDs) > 0 {
			user["region_id"] = regions.IDs[player%len(regions.IDs)]
		}
		if err := c.admin.Call(ctx, http.MethodPost, "/api/users", user, &c.members[player]); err != nil {
			return err
		}
	}
	return nil
}

func (c *Crowd) setUpGames(ctx context.Context) error {
	for _, game := range games {
		settings := client.Object{"game_id": game.id, "submit": "player", "dimensions": []string{"daily", "weekly", "monthly"}}
		maps.Copy(settings, game.settings)
		if err := c.admin.Call(ctx, http.MethodPost, "/api/admin/leaderboards", settings, nil); err != nil {
			return err
		}
		var past []client.Object
		for day := pastDays; day >= 1; day-- {
			for player, m := range c.members {
				if rand.IntN(3) > 0 {
					at := time.Now().AddDate(0, 0, -day).Add(-time.Duration(rand.IntN(3600)) * time.Second)
					past = append(past, client.Object{"user_id": m.UserID, "score": game.score(form(player)), "submitted_at": at.Format(time.RFC3339)})
				}
			}
		}
		if err := c.admin.Call(ctx, http.MethodPost, "/api/admin/games/"+game.id+"/import", past, nil); err != nil {
			return err
		}
	}
	return nil
}

// playGame takes everyone in turn, so that no honest player submits too often.
func (c *Crowd) playGame(ctx context.Context, tick int) error {
	game := games[tick%len(games)]
	player := tick / len(games) * 7 % memberCount
	return c.submit(ctx, player, game.id, client.Object{"score": game.score(form(player))}, nil)
}

func (c *Crowd) submit(ctx context.Context, player int, gameID string, score client.Object, receipt any) error {
	return c.admin.As(c.members[player].Token).Call(ctx, http.MethodPost, "/api/games/"+gameID+"/scores?wait=true", score, receipt)
}
