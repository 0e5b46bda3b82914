// Ladder is a leaderboard server that grows by configuration alone.
package main

import (
	"os"

	"ladder/backend/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
