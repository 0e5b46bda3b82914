package backend

// Friends keeps who follows whom.
type Friends interface{}
