package backend

// Live pushes changes to watchers.
type Live interface{}
