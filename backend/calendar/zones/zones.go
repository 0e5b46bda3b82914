// Package zones loads time zones from a database that is part of the program, so that every instance
// has the same calendar. time.LoadLocation cannot do that: it prefers ZONEINFO and the host's files,
// even to time/tzdata.
package zones

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
	"time"
)

// database is release 2026c of the IANA Time Zone Database, which is in the public domain. To update
// it, copy lib/time/zoneinfo.zip from the newest release of Go.
//
//go:embed zoneinfo.zip
var database []byte

// zone is one file of the database. It is parsed when first needed, as that reads its whole history.
type zone struct {
	name string
	load func() (*time.Location, error)
}

// byLowerName holds every zone under its name in lower case.
var byLowerName = sync.OnceValue(func() map[string]zone {
	archive, err := zip.NewReader(bytes.NewReader(database), int64(len(database)))
	if err != nil {
		panic(fmt.Errorf("open the built-in time zones: %w", err))
	}
	all := make(map[string]zone, len(archive.File))
	for _, file := range archive.File {
		load := func() (*time.Location, error) { return parse(archive, file.Name) }
		all[strings.ToLower(file.Name)] = zone{file.Name, sync.OnceValues(load)}
	}
	delete(all, "factory") // it means that no zone has been chosen, and browsers refuse it
	return all
})

func parse(archive fs.FS, name string) (*time.Location, error) {
	data, err := fs.ReadFile(archive, name)
	if err != nil {
		return nil, fmt.Errorf("read time zone %s: %w", name, err)
	}
	return time.LoadLocationFromTZData(name, data)
}

// Load returns a zone by its exact IANA name. Use it for a new setting.
func Load(name string) (*time.Location, error) {
	found, ok := byLowerName()[strings.ToLower(name)]
	if !ok || found.name != name {
		return nil, fmt.Errorf("%q is not an IANA time zone such as Asia/Shanghai or UTC", name)
	}
	return found.load()
}

// Find also takes the other paths by which a host's own files lead to a zone, such as
// posix/Asia/Shanghai, Asia//Shanghai and asia/shanghai. Stored games and exported sheets may have one.
func Find(name string) (*time.Location, bool) {
	name = path.Clean(strings.ToLower(name))
	name = strings.TrimPrefix(name, "posix/")
	name = strings.TrimPrefix(name, "right/")
	if name == "posixrules" {
		name = "america/new_york"
	}
	found, ok := byLowerName()[name]
	if !ok {
		return nil, false
	}
	location, err := found.load()
	return location, err == nil
}

// Stored returns the zone of a stored game. A name such as localtime, which means something else on
// each host, gives UTC.
func Stored(name string) *time.Location {
	if location, ok := Find(name); ok {
		return location
	}
	return time.UTC
}
