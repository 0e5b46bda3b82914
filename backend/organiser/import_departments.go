package organiser

import (
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// departments matches a sheet's departments with the game's. It uses a map, as a sheet may bring thousands.
type departments struct {
	unlisted  backend.Game      // the game without its list, which ranking.Check would search for each row
	spellings map[string]string // by comparable name: the game's, or else the sheet's first
	listed    map[string]bool
	added     []string // to the game's list
}

func newDepartments(game *backend.Game) departments {
	d := departments{unlisted: *game, spellings: map[string]string{}, listed: map[string]bool{}, added: []string{}}
	d.unlisted.Departments = nil
	for _, department := range game.Departments {
		d.spellings[ranking.Comparable(department)] = department
		d.listed[ranking.Comparable(department)] = true
	}
	return d
}

func (d *departments) spelling(department string) string {
	key := ranking.Comparable(department)
	if d.spellings[key] == "" {
		d.spellings[key] = department
	}
	return d.spellings[key]
}

// use adds a department to the list. A game that has no list takes any, and goes on doing so.
func (d *departments) use(department string) {
	if key := ranking.Comparable(department); key != "" && len(d.listed) > 0 && !d.listed[key] {
		d.listed[key] = true
		d.added = append(d.added, department)
	}
}

func (d *departments) check() error {
	if len(d.listed) > ranking.MaxDepartments {
		return backend.ErrTooMany.On("departments", ranking.MaxDepartments)
	}
	return nil
}

// listDepartments gives the game the list that an import or its undoing leaves. A freeze holds new ones back.
func listDepartments(batch *backend.Batch, list []string) {
	old := batch.Game.Departments
	if slices.Equal(list, old) {
		return
	}
	public := old[:len(old)-batch.Game.HeldDepartments]
	detail := batch.Change(backend.KindSettings, func(game *backend.Game) {
		game.Departments = list
		if game.FrozenAt != 0 {
			isPublic := func(department string) bool { return slices.Contains(public, department) }
			game.HeldDepartments = len(slices.DeleteFunc(slices.Clone(list), isPublic))
		}
	})
	detail.Fields = []string{"departments"}
}
