package packed_test

import (
	"fmt"
	"maps"
	"math/rand"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/lib/packed"
)

func TestACopyOfAListStaysAsItWas(t *testing.T) {
	item := func(i int) string { return strings.Repeat(fmt.Sprint(i), i%7) }
	var list packed.List
	var copies []packed.List
	for i := range 2500 {
		if i%512 == 0 {
			copies = append(copies, list)
		}
		list.Add([]byte(item(i)))
	}
	for number, copied := range append(copies, list) {
		require.Equal(t, min(number*512, 2500), copied.Len())
		for i := range copied.Len() {
			require.Equal(t, item(i), copied.At(i))
		}
	}
}

func TestAnIndexGivesTheItemsOfAKeyLatestFirst(t *testing.T) {
	var index packed.Index
	assert.Empty(t, slices.Collect(index.Candidates("a")))
	keys := []string{"a", "b", "a", "", "a"}
	for _, key := range keys {
		index.Add(key)
	}
	found := slices.DeleteFunc(slices.Collect(index.Candidates("a")), func(i int) bool { return keys[i] != "a" })
	assert.Equal(t, []int{4, 2, 0}, found)
}

func TestAMapAgreesWithGosOwn(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	var m packed.Map
	want := map[string]packed.Reader{}
	for range 20_000 {
		key := strings.Repeat(fmt.Sprint(random.Intn(1000)), random.Intn(4))
		if random.Intn(4) == 0 {
			m.Delete(key)
			delete(want, key)
		} else if random.Intn(2) == 0 {
			want[key] = packed.Reader(strings.Repeat("值", random.Intn(100)))
			m.Set(key, []byte(want[key]))
		}
		value, found := m.Get(key)
		wantedValue, wanted := want[key]
		require.Equal(t, wanted, found)
		require.Equal(t, wantedValue, value)
	}
	clone := m.Clone()
	m.Set("later", nil)
	assert.Equal(t, want, maps.Collect(clone.In(0, clone.Buckets())))
}

func TestAPassOverAGrowingMapMissesNoKey(t *testing.T) {
	var m packed.Map
	for i := range 1000 {
		m.Set(fmt.Sprint(i), nil)
	}
	met := map[string]packed.Reader{}
	for bucket := 0; bucket < m.Buckets(); bucket++ {
		maps.Insert(met, m.In(bucket, bucket+1))
		for i := range 4 {
			m.Set(fmt.Sprint("new ", bucket, i), nil)
		}
	}
	for i := range 1000 {
		require.Contains(t, met, fmt.Sprint(i))
	}
}

// The values are random in every field, so one that is added to a player and not packed fails this.
func TestAPlayerComesBackWhole(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for range 20 {
		value, _ := quick.Value(reflect.TypeFor[backend.Player](), random)
		player := value.Interface().(backend.Player)
		item := packed.Reader(packed.AppendPlayer(nil, &player))
		require.Equal(t, fmt.Sprint(player), fmt.Sprint(*item.Player(player.UserID))) // which takes nil for empty
		require.Empty(t, item)
	}
}
