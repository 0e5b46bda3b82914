// Package static holds the pages. They are native ES modules, embedded as they are written.
package static

import "embed"

// Files are the pages that talk to the server, with all that they load.
//
//go:embed admin embed internals lib player projector reference splash styles vendor
var Files embed.FS

// OfflinePlayers is the script that the demo adds to the offline page.
//
//go:embed demo/offline.js
var OfflinePlayers []byte
