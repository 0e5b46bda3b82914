package scores

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"ladder/backend"
)

func TestADepartmentIsSpeltAsMostOfItsMembersSpellIt(t *testing.T) {
	tallies := []backend.Tally{
		{Department: "SALES", Players: 1, Sum: 90}, {Department: "Sales", Players: 3, Sum: 110},
		{Department: "legal", Players: 2, Sum: 100, Seqs: 5}, {Department: "Legal", Players: 2, Sum: 100, Seqs: 9},
		{Players: 9, Sum: 900},
	}
	want := []backend.DepartmentRow{
		{Rank: 1, Name: "legal", Participants: 4, Average: 50}, {Rank: 2, Name: "Sales", Participants: 4, Average: 50},
	}
	assert.Equal(t, want, departmentRows(tallies))
	slices.Reverse(tallies)
	assert.Equal(t, want, departmentRows(tallies))
}
