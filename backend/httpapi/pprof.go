package httpapi

import (
	"net/http/pprof"
	"slices"
)

// snapshots are the profiles that the runtime always keeps.
var snapshots = []string{"heap", "allocs", "goroutine"}

// runtimeProfile serves one of Go's profiles. The command line is not among them, as it may hold a credential.
func runtimeProfile(r *request) (any, error) {
	response, asked := r.echo.Response(), r.echo.Request()
	switch name := r.param("profile"); {
	case name == "profile":
		pprof.Profile(response, asked)
	case name == "trace":
		pprof.Trace(response, asked)
	case slices.Contains(snapshots, name):
		pprof.Handler(name).ServeHTTP(response, asked)
	default:
		return nil, errNoRoute
	}
	return nil, nil
}
