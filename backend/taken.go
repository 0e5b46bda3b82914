package backend

// TakenIDs is ErrGameExists for several games that were to be created together. It lists those of their ids
// that are in use, and is never empty.
type TakenIDs []string

func (t TakenIDs) Error() string { return t.Unwrap().Error() }

func (t TakenIDs) Unwrap() error { return ErrGameExists.With(t[0]) }
