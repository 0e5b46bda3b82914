package partition

import (
	"ladder/backend"
	"ladder/backend/ranking"
)

// front is what is left of a sorted run, with the key of its first player.
type front struct {
	key  backend.Key
	rest []*backend.Player
}

// frontier is a heap.Interface of runs, with the best front on top.
type frontier struct {
	order backend.Order
	runs  []front
}

func (f *frontier) Len() int { return len(f.runs) }

func (f *frontier) Less(i, j int) bool {
	return ranking.Compare(f.order, f.runs[i].key, f.runs[j].key) < 0
}

func (f *frontier) Swap(i, j int) { f.runs[i], f.runs[j] = f.runs[j], f.runs[i] }

func (f *frontier) Push(run any) { f.runs = append(f.runs, run.(front)) }

func (f *frontier) Pop() any {
	last := f.runs[len(f.runs)-1]
	f.runs = f.runs[:len(f.runs)-1]
	return last
}
