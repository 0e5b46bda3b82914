package backend

import (
	"context"
	"encoding/json"
)

// Tier is a named band of scores, from MinScore up to the next tier's.
type Tier struct {
	Name     string      `json:"name"`
	MinScore json.Number `json:"min_score"`
}

// Tiered reads boards by tier.
type Tiered interface {
	Tiers(ctx context.Context, view View) (TierCounts, error)
	// TierTable numbers a tier's players from 1.
	TierTable(ctx context.Context, view View, name string, page Page) (Table, error)
}

// TierCounts lists a board's tiers, best first. Total also counts those who are in none.
type TierCounts struct {
	Tiers []TierCount `json:"tiers"`
	Total int         `json:"total"`
	PeriodInfo
}

// TierCount is a tier with its number of players.
type TierCount struct {
	Tier
	Count int `json:"count"`
}
