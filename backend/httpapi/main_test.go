package httpapi_test

import (
	"testing"

	"ladder/backend/backendtest"
)

func TestMain(m *testing.M) { backendtest.Main(m) }
