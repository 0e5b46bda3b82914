package memrank_test

import (
	"testing"

	"ladder/backend/backendtest"
	"ladder/backend/memrank"
)

func TestConformance(t *testing.T) { backendtest.Ranks(t, memrank.New()) }
