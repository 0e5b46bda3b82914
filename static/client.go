package static

import (
	_ "embed" // for the two files below
	"strings"
	"sync"
)

var (
	//go:embed lib/client.js
	clientSource string
	//go:embed lib/types.js
	replyTypes string
)

// Client returns the JavaScript client as one file: its source, followed by the types that it would
// import. It is not bundled, because that drops comments and the types are comments.
// tests/client.spec.js fails if the file needs any other.
var Client = sync.OnceValue(func() []byte {
	withoutImports := strings.NewReplacer(
		`/** @import { Entry, Receipt, Snapshot, Standing, Standings, Table } from "./types.js" */`,
		"// The types of the API's replies are at the end.",
		`import("./periods.js").Dimension`, "string",
	)
	return []byte(withoutImports.Replace(clientSource + "\n" + replyTypes))
})
