package users

import (
	"encoding/json"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// figures are a score and the time that it took.
type figures struct {
	Score     backend.Decimal `json:"score"`
	TimeSpent backend.Decimal `json:"time_spent,omitzero"`
}

func figuresOf(game *backend.Game, score, timeSpent int64) figures {
	return figures{game.Points(score), backend.Seconds(timeSpent)}
}

// attempt is a submission with all that has become of it. Its figures are those that it has now.
type attempt struct {
	ID    string `json:"id"`
	Round int    `json:"round"`
	Name  string `json:"name,omitempty"`
	backend.Groups
	Part string `json:"part,omitempty"`
	figures
	SubmittedAt time.Time        `json:"submitted_at"`
	Source      backend.Source   `json:"source"`
	ByLink      bool             `json:"by_link,omitempty"`
	Status      backend.Status   `json:"status"`
	Reason      backend.Reason   `json:"reason_code,omitempty"`
	Metadata    json.RawMessage  `json:"metadata,omitempty"`
	Summary     *backend.Summary `json:"summary,omitempty"`
	Verdicts    []verdict        `json:"verdicts,omitempty"`
}

// verdict is a step of screening, a review or an appeal.
type verdict struct {
	At     time.Time      `json:"at"`
	Status backend.Status `json:"status"`
	Reason backend.Reason `json:"reason_code,omitempty"`
	Appeal string         `json:"appeal,omitempty"`

	// Only the admin gets these. The evidence would teach a cheat the game's thresholds.
	Evidence backend.Evidence `json:"evidence,omitempty"`
	Note     string           `json:"note,omitempty"`
}

func (g *playedGame) attemptOf(history *ranking.History, forAdmin bool) attempt {
	first, present := history.First, history.First
	if count := len(history.Amendments); count > 0 {
		present = history.Amendments[count-1]
	}
	game, detail := g.roundAt(first.Seq), first.Details()
	shown := attempt{
		ID: first.ID, Round: game.Round, Name: first.Name, Groups: first.Or(detail.Listed), Part: detail.Part,
		figures: figuresOf(game, present.Score, present.TimeSpent), SubmittedAt: first.SubmittedAt.Time(),
		Source: first.Source, ByLink: detail.ByLink, Metadata: json.RawMessage(detail.Metadata), Summary: detail.Summary,
	}
	shown.Status, shown.Reason = history.Outcome(g.head.Game)
	for _, record := range history.Verdicts {
		shown.Verdicts = append(shown.Verdicts, verdictOf(record, forAdmin))
	}
	return shown
}

func verdictOf(record *backend.Record, forAdmin bool) verdict {
	logged := record.Detail.Verdict
	shown := verdict{At: record.At.Time(), Status: logged.Status, Reason: logged.Reason}
	switch {
	case logged.Status == backend.Appealed:
		shown.Appeal = logged.Text
	case forAdmin:
		shown.Evidence, shown.Note = logged.Evidence, logged.Text
	}
	return shown
}

// change is a fact about the player, with the name and the groups that it gives them or found them with.
type change struct {
	At    time.Time          `json:"at"`
	Round int                `json:"round"`
	Kind  backend.RecordKind `json:"kind"`
	Name  string             `json:"name,omitempty"`
	backend.Groups
	Attempt string `json:"attempt,omitempty"`
	*figures
	Other string  `json:"other_user_id,omitempty"` // of a merge
	Was   *former `json:"was,omitempty"`
}

// former is what an edit or a correction has replaced.
type former struct {
	Name string `json:"name,omitempty"`
	backend.Groups
	*figures
}

func changeOf(game *backend.Game, fact *backend.Record) change {
	detail := fact.Details()
	shown := change{
		At: fact.At.Time(), Round: game.Round, Kind: fact.Kind, Name: fact.Name, Groups: fact.Groups,
		Attempt: detail.Target, Other: detail.Other,
	}
	if detail.Target != "" {
		shown.figures = new(figuresOf(game, fact.Score, fact.TimeSpent))
	}
	switch was := detail.Was; fact.Kind {
	case backend.KindEdit:
		shown.Was = &former{Name: was.Name, Groups: was.Groups}
	case backend.KindAmend:
		shown.Was = &former{figures: new(figuresOf(game, was.Score, was.TimeSpent))}
	}
	return shown
}

// listing is the player's row in one roster. It lacks their personal link, which is a credential.
type listing struct {
	At      time.Time `json:"at"`
	Current bool      `json:"current"`
	Name    string    `json:"name"`
	backend.Groups
	GivenID string `json:"given_id,omitempty"`
	Cells   []cell `json:"cells,omitempty"`
}

type cell struct {
	Column string `json:"column"`
	Value  string `json:"value"`
}

func (g *playedGame) rosterRows() []listing {
	listings := []listing{}
	for _, row := range g.roster {
		invitee := row.Invitee
		shown := listing{
			At: row.At.UTC(), Current: row.Seq == g.head.Game.RosterAt, Name: invitee.Name, Groups: invitee.Groups, GivenID: invitee.GivenID,
		}
		for i := range min(len(invitee.Cells), len(row.Columns)) {
			shown.Cells = append(shown.Cells, cell{row.Columns[i], invitee.Cells[i]})
		}
		listings = append(listings, shown)
	}
	return listings
}

// standing is the player's row in the table of a period that has ended.
type standing struct {
	Round     int                `json:"round"`
	Dimension calendar.Dimension `json:"dimension"`
	Period    string             `json:"period"`
	Rank      int                `json:"rank"`
	figures
}

func (g *playedGame) standings() []standing {
	standings := []standing{}
	for _, place := range g.places {
		game, position := g.rounds[place.Round-1].Game, place.Position
		if game.Ties == backend.SharedRank {
			position = place.TieStart
		}
		standings = append(standings, standing{
			place.Round, place.Dimension, place.Period, position + 1, figuresOf(game, place.Score, place.TimeSpent),
		})
	}
	return standings
}
