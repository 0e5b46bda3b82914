//go:build soak

package sheets

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestSoakFuzzing runs Go's fuzzer, which takes one target at a time. It saves a failing input under testdata.
func TestSoakFuzzing(t *testing.T) {
	for name := range fuzzTargets {
		t.Run(name, func(t *testing.T) {
			// Left to itself, the fuzzer may spend all its time shortening one input.
			args := []string{"test", "-run=^$", "-fuzz=^Fuzz" + name + "$", "-fuzztime=2m", "-fuzzminimizetime=10x", "."}
			output, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput()
			require.NoError(t, err, "%s", output)
		})
	}
}
