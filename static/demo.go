package static

import _ "embed"

// OfflinePlayers is the script that the demo adds to the offline page.
//
//go:embed demo/offline.js
var OfflinePlayers []byte
