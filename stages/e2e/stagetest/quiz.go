package stagetest

import "net/url"

// Where the quiz is run from.
const (
	QuizSettings = "/api/admin/leaderboards/quiz"
	QuizAdmin    = "/api/admin/games/quiz"
)

// Two of the departments that the quiz starts with.
const (
	Tech   = "技术部"
	Market = "市场部"
)

// Score is the body of a quiz submission.
func Score(name, department string, score, seconds any) Object {
	return Object{"name": name, "department": department, "score": score, "time_spent": seconds}
}

// Play submits a quiz score in Tech, and checks that it is confirmed.
func (c *Client) Play(name string, score, seconds any) *Reply {
	c.t.Helper()
	return c.Post("/api/scores", Score(name, Tech, score, seconds)).OK()
}

// Board reads the quiz's first thousand entries.
func (c *Client) Board() *Reply { return c.Get("/api/leaderboard?top=1000") }

// Me reads a quiz player's standing.
func (c *Client) Me(name, department string) *Reply {
	return c.Get("/api/leaderboard/me?" + url.Values{"name": {name}, "department": {department}}.Encode())
}

// Configure changes the quiz's settings as the organiser.
func (c *Client) Configure(edit any) *Reply {
	c.t.Helper()
	return c.Admin().Patch(QuizSettings, edit).OK()
}

// SetState sets "frozen" or "closed" on the quiz as the organiser.
func (c *Client) SetState(name string, on bool) *Reply {
	c.t.Helper()
	return c.Admin().Put(QuizAdmin+"/state", Object{name: on}).OK()
}

// SetHidden hides or shows a quiz player as the organiser.
func (c *Client) SetHidden(userID string, hidden bool) *Reply {
	c.t.Helper()
	return c.Admin().Put(QuizAdmin+"/players/"+url.PathEscape(userID), Object{"hidden": hidden}).OK()
}

// SetVoided voids or restores a score as the organiser.
func (c *Client) SetVoided(scoreID string, voided bool) *Reply {
	c.t.Helper()
	if voided {
		return c.Admin().Delete("/api/admin/scores/" + scoreID).OK()
	}
	return c.Admin().Post("/api/admin/scores/"+scoreID+"/restore", nil).OK()
}

// Import sends a file to the quiz as the organiser.
func (c *Client) Import(file any) *Reply { return c.Admin().Post(QuizAdmin+"/import", file) }
