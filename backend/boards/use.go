package boards

import (
	"cmp"
	"slices"
	"sync"

	"ladder/backend"
	"ladder/backend/calendar"
)

// RegionUse counts how one regional board's reads were answered.
type RegionUse struct {
	Region    string             `json:"region_id"`
	Dimension calendar.Dimension `json:"dimension"`
	Kept      int64              `json:"kept"` // from a board that is kept on every write
	Hits      int64              `json:"hits"`
	Misses    int64              `json:"misses"` // by a scan of the game's players
}

// note counts a read of a filtered board.
func (u *RegionUse) note(scanned bool) {
	if scanned {
		u.Misses++
	} else {
		u.Hits++
	}
}

type useKey struct {
	region    string
	dimension calendar.Dimension
}

type useCounts struct {
	mu     sync.Mutex
	boards map[useKey]*RegionUse
}

// count notes a read of a region's board. Other groups are not counted, as their names are anyone's to choose.
func (c *useCounts) count(group backend.Group, dimension calendar.Dimension, count func(*RegionUse)) {
	if group.Kind != backend.Region {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	key := useKey{group.Name, dimension}
	if c.boards[key] == nil {
		c.boards[key] = &RegionUse{Region: group.Name, Dimension: dimension}
	}
	count(c.boards[key])
}

// RegionUse counts this instance's reads of regional boards.
func (s *Service) RegionUse() []RegionUse {
	s.use.mu.Lock()
	defer s.use.mu.Unlock()
	uses := []RegionUse{}
	for _, use := range s.use.boards {
		uses = append(uses, *use)
	}
	slices.SortFunc(uses, func(a, b RegionUse) int {
		return cmp.Or(cmp.Compare(a.Region, b.Region), cmp.Compare(a.Dimension, b.Dimension))
	})
	return uses
}
