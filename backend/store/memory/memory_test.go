package memory_test

import (
	"testing"

	"ladder/backend/backendtest"
	"ladder/backend/store/memory"
)

func TestConformance(t *testing.T) { backendtest.Ranks(t, memory.New()) }
