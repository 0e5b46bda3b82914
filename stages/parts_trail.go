package stages

import (
	"context"
	"time"

	"ladder/backend"
	"ladder/backend/store/files"
	"ladder/backend/store/postgres"
	"ladder/backend/trail"
)

// lastForward is how long a stop waits for PostgreSQL to take the trail's last entries.
const lastForward = 2 * time.Second

// auditTrail keeps the trail where the log acknowledges, so that it can take an act whenever the log can.
// database is nil at a stage without one.
func auditTrail(e *env, stores stores) (_ *trail.Service, database trail.Database, err error) {
	var store trail.Store
	switch {
	case stores.db == nil:
		store, err = files.OpenTrail(e.config.Data)
	case e.has(backend.CanFanOut): // its directory may be shared, or lost
		database = postgres.Trail{Store: stores.db}
		store = database
	default:
		database, err = forwardedTrail(e, stores.db)
		store = database
	}
	if err != nil {
		return nil, nil, err
	}
	service := trail.New(store, e.clock)
	e.life.OnClose(service.Close)
	return service, database, nil
}

// forwardedTrail acknowledges from a file, and copies it to PostgreSQL every second.
func forwardedTrail(e *env, db *postgres.Store) (trail.Database, error) {
	spool, err := files.OpenTrail(e.config.Data)
	if err != nil {
		return nil, err
	}
	forwarder := trail.Forwarder{Spool: spool, Database: postgres.Trail{Store: db}}
	e.life.OnClose(func() error {
		ctx, cancel := context.WithTimeout(context.Background(), lastForward)
		defer cancel()
		_ = forwarder.Flush(ctx) // the next start forwards what is left
		return nil
	})
	e.life.Every(time.Second, "forward the audit trail", forwarder.Flush)
	return forwarder, nil
}
