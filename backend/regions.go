package backend

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"time"
)

// Regions says which regional boards exist. The zero value has none.
type Regions struct {
	IDs  []string `json:"ids"`
	Cold []string `json:"cold"`
}

// Hot reports whether a region's board is kept on every write, rather than filtered when it is asked for.
func (r Regions) Hot(region string, dimension Dimension) bool {
	return region != "" && dimension != Monthly && slices.Contains(r.IDs, region) && !slices.Contains(r.Cold, region)
}

// Digest changes with the set of hot regions.
func (r Regions) Digest() string {
	hot := slices.DeleteFunc(slices.Sorted(slices.Values(r.IDs)), func(id string) bool { return !r.Hot(id, AllTime) })
	return fmt.Sprintf("%x", crc32.ChecksumIEEE(fmt.Append(nil, hot)))
}

// Regional serves what Boards, given a View with a region, does not.
type Regional interface {
	Leaders(ctx context.Context, view View) (RegionLeaders, error)
	// RegionUse counts this instance's reads of regional boards.
	RegionUse() []RegionUse
}

// RegionLeaders lists every region with its best player.
type RegionLeaders struct {
	Regions []RegionLeader `json:"regions"`
	PeriodInfo
}

// RegionLeader is one region's line.
type RegionLeader struct {
	Region string    `json:"region_id"`
	Total  int       `json:"total"`
	Leader *Row      `json:"leader"`
	AsOf   time.Time `json:"as_of,omitzero"`
}

// RegionUse counts how one regional board's reads were answered.
type RegionUse struct {
	Region    string    `json:"region_id"`
	Dimension Dimension `json:"dimension"`
	Kept      int64     `json:"kept"` // from a board that is kept on every write
	Hits      int64     `json:"hits"`
	Misses    int64     `json:"misses"`
}

// Note counts a read of a filtered board.
func (u *RegionUse) Note(hit bool) {
	if hit {
		u.Hits++
	} else {
		u.Misses++
	}
}
