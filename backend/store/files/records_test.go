package files

import (
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/require"

	"ladder/backend"
)

// The values are random in every field, so one that is added to a record and not packed fails this.
func TestAScoreComesBackWhole(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for _, detail := range []*backend.Detail{nil, {}, {Metadata: `{"a":"<"}`, ByLink: true}} {
		score := backend.Record{Detail: detail}
		for field, value := range reflect.ValueOf(&score).Elem().Fields() {
			if field.Name != "Detail" {
				made, _ := quick.Value(field.Type, random)
				value.Set(made)
			}
		}
		score.Kind = backend.KindScore
		var list records
		list.add(&score)
		require.Equal(t, score, list.at(0))
	}
}
