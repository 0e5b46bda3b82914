// Package released_test holds Ladder to its promise that whatever the release stored opens, whole, in every
// later version.
//
// Each folder of testdata was written by the release, commit 63aa8ac:
//
//	data/            its data directory
//	postgres.sql     its database, from v4
//	recording.json   when it was asked, and the credentials that it had given out
//	exchanges.jsonl  what it was asked once it had opened those again, and what it replied
//
// The tests ask today's code the same, on a clock that stands at the time of the recording. testdata/v1 is
// a browser's storage, and belongs to static/tests/released.spec.js.
//
// If a test fails, mend the code: users hold such files. Record again only to cover more of the release,
// and only with the release itself. That needs pg_dump:
//
//	git worktree add ../release 63aa8ac
//	go build -C ../release -o ladder .
//	go test ./stages/e2e/released -run TestStoresOpen -record "$PWD/../release/ladder"
//
// CHANGELOG.md lists where today's replies differ on purpose. The recording keeps clear of these:
//
//   - It sends no query parameter that a route does not take, and names time zones exactly.
//   - Where the members of an unlisted department spell it in several ways, the spelling that most of them
//     use is also the one that the release chose.
//   - An imported export is compared with the game that it came from. The release's own import dropped
//     metadata and source.
package released_test

import (
	"testing"

	"ladder/backend/backendtest"
)

func TestMain(m *testing.M) { backendtest.Main(m) }
