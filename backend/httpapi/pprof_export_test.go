package httpapi

// Profiling lets a test stand for a recording that is under way.
var Profiling = &profiling
