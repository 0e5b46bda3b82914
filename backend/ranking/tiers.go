package ranking

import (
	"cmp"
	"encoding/json"
	"slices"

	"ladder/backend"
)

// MaxTiers bounds the boundaries that each standing needs counted.
const MaxTiers = 32

// Band is a tier with its bounds.
type Band struct {
	backend.Tier
	low, beyond int64
	// The tier's entries come after those ahead of Start, and are themselves ahead of End.
	Start, End backend.Key
}

// Holds reports whether a score is in the tier.
func (b Band) Holds(score int64) bool { return score >= b.low && score < b.beyond }

// Bands returns a game's tiers, best first. Each runs from its min_score up to the next one's.
func Bands(game *backend.Game) []Band {
	if len(game.Tiers) == 0 {
		return nil
	}
	bands := make([]Band, len(game.Tiers))
	for i, tier := range game.Tiers {
		bands[i].Tier = tier
		bands[i].low, _ = parseScore("min_score", tier.MinScore, game) // checked when set
	}
	slices.SortFunc(bands, func(a, b Band) int { return cmp.Compare(b.low, a.low) })
	beyond := int64(backend.MaxScore + 1)
	for i := range bands {
		band := &bands[i]
		band.beyond = beyond
		beyond = band.low
		band.Start, band.End = backend.Key{Score: band.beyond}, backend.Key{Score: band.low}
		if game.Order == backend.Ascending {
			band.Start, band.End = band.End, band.Start
		}
	}
	if game.Order == backend.Ascending {
		slices.Reverse(bands)
	}
	return bands
}

// tiers checks the game's tiers, also if only its decimals have changed.
func (e *editor) tiers(given *[]backend.Tier) {
	if given != nil {
		e.Tiers = append([]backend.Tier{}, *given...)
	} else {
		e.Tiers = slices.Clone(e.Tiers)
	}
	if len(e.Tiers) > MaxTiers {
		e.fail(backend.ErrTooMany.On("tiers", MaxTiers))
	}
	names, scores := map[string]bool{"": true}, map[int64]bool{}
	for i := 0; i < len(e.Tiers) && e.err == nil; i++ {
		tier := &e.Tiers[i]
		tier.Name = e.listedName("tiers", tier.Name, MaxGroupName)
		low, err := parseScore("min_score", tier.MinScore, &e.Game)
		if err != nil {
			e.fail(err.In("tiers", i))
		} else if names[Comparable(tier.Name)] || scores[low] {
			e.fail(backend.ErrBadValue.On("tiers", backend.Text{
				English: "a list in which each has a name and a lowest score of its own", Chinese: "名称和最低分各不相同的列表",
			}))
		}
		names[Comparable(tier.Name)] = true
		scores[low] = true
		tier.MinScore = json.Number(e.Points(low).String())
	}
}
