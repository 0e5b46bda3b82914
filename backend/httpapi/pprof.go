package httpapi

import (
	"net/http/pprof"
	"slices"
	"sync"

	"ladder/backend"
)

// maxProfileSeconds bounds how long a profile may slow the instance.
const maxProfileSeconds = 300

var (
	// profiles leaves out the command line, which may hold a credential.
	profiles = []string{"profile", "heap", "allocs", "goroutine", "trace"}
	// profiling is the whole process's, since the runtime makes one recording at a time.
	profiling sync.Mutex

	errProfiling = backend.Define(backend.Conflict, "profiling",
		"another profile is being recorded; try again when it has ended", "正在记录另一份性能剖析，请在它结束后重试")
)

// runtimeProfile serves one of Go's profiles.
func runtimeProfile(r *request) (any, error) {
	name, response, asked := r.param("profile"), r.echo.Response(), r.echo.Request()
	if !slices.Contains(profiles, name) {
		return nil, backend.ErrNotOneOf.On("profile", backend.List(profiles...), name)
	}
	// net/http/pprof reads this too, but takes a bad value for none.
	if err := parseNumber(new(int), "seconds", r.query.Get("seconds"), 1, maxProfileSeconds); err != nil {
		return nil, err
	}
	if name != "profile" && name != "trace" {
		pprof.Handler(name).ServeHTTP(response, asked)
		return nil, nil
	}
	if !profiling.TryLock() {
		return nil, errProfiling
	}
	defer profiling.Unlock()
	if name == "trace" {
		pprof.Trace(response, asked)
	} else {
		pprof.Profile(response, asked)
	}
	return nil, nil
}
