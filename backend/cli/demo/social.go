package demo

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"ladder/backend"
	"ladder/backend/cli/client"
)

const (
	// hosts are the players who befriend every visitor; the first onlineHosts of them stay online.
	hosts       = 6
	onlineHosts = 4
	// tricks is how many ways there are to cheat.
	tricks = 3
)

func (c *Crowd) befriend(ctx context.Context, a, b string) error {
	follow := func(from, to string) error {
		return c.admin.Call(ctx, http.MethodPut, "/api/users/"+url.PathEscape(from)+"/friends/"+url.PathEscape(to), nil, nil)
	}
	return errors.Join(follow(a, b), follow(b, a))
}

func (c *Crowd) makeFriends(ctx context.Context) error {
	for i, host := range c.members[:hosts] {
		for _, other := range c.members[i+1 : hosts] {
			if err := c.befriend(ctx, host.UserID, other.UserID); err != nil {
				return err
			}
		}
	}
	return nil
}

// socialise keeps some hosts online, and has all of them befriend any newcomer to the arcade.
func (c *Crowd) socialise(ctx context.Context, _ int) error {
	var problems []error
	for _, host := range c.members[:onlineHosts] {
		problems = append(problems, c.admin.As(host.Token).Call(ctx, http.MethodGet, "/api/games/"+arcade+"/leaderboard/friends", nil, nil))
	}
	var board struct{ Entries []backend.Person }
	problems = append(problems, c.admin.Call(ctx, http.MethodGet, "/api/games/"+arcade+"/leaderboard?top=1000", nil, &board))
	for _, entry := range board.Entries {
		if c.greeted[entry.UserID] || slices.ContainsFunc(c.members, func(m member) bool { return m.UserID == entry.UserID }) {
			continue
		}
		c.greeted[entry.UserID] = true
		for _, host := range c.members[:hosts] {
			problems = append(problems, c.befriend(ctx, host.UserID, entry.UserID))
		}
	}
	return errors.Join(problems...)
}

func (c *Crowd) tryEachTrick(ctx context.Context, round int) error {
	var problems []error
	for trick := range tricks {
		problems = append(problems, c.cheat(ctx, round*tricks+trick))
	}
	return errors.Join(problems...)
}

// cheat has one player try one of the tricks that screening looks for.
func (c *Crowd) cheat(ctx context.Context, tick int) error {
	player := memberCount - 1 - tick%(memberCount/2)
	ordinary := client.Object{"score": games[0].score(form(player))}
	var tries []client.Object
	switch tick % tricks {
	case 0: // answers faster than anyone reads
		ordinary["summary"] = client.Object{"answers": slices.Repeat([]client.Object{{"seconds": 0.1, "correct": true}}, 10)}
		tries = append(tries, ordinary)
	case 1: // far beyond the player's own history
		tries = append(tries, client.Object{"score": 99_999})
	default: // a script in a loop
		tries = slices.Repeat([]client.Object{ordinary}, 5)
	}
	var receipt struct{ ID, Status string }
	for _, score := range tries {
		if err := c.submit(ctx, player, arcade, score, &receipt); err != nil {
			return err
		}
	}
	if receipt.Status != "rejected" || tick%2 == 1 {
		return nil
	}
	return c.admin.As(c.members[player].Token).Call(ctx, http.MethodPost, "/api/scores/"+receipt.ID+"/appeal",
		client.Object{"message": "我真的就是这么快。I really am that fast." + label}, nil)
}
