package stages

import (
	"context"
	"time"

	"ladder/backend"
	"ladder/backend/limits"
)

// limitStrangers bounds what callers without a key can add. It returns nil if the limits are lifted.
func limitStrangers(e *env, stores stores, core core) *limits.Service {
	config := e.config.Limits
	if !config.Enabled {
		e.life.Note("limits.enabled is false, so anyone who can reach this server can fill its memory and disk.")
		return nil
	}
	megabytes := config.MegabytesPerRound(stores.db == nil)
	options := limits.Options{
		PeoplePerAddress: config.PeoplePerAddress, Accounts: int64(config.Accounts), Clock: e.clock, Meters: e.meters,
		Round: backend.Charge{Players: int64(config.RoundPlayers), Bytes: int64(megabytes) * 1_000_000},
	}
	if e.has(backend.CanKnowUsers) {
		options.Counter = stores.db
	}
	service := limits.New(options)
	charged := core.followers.NewWatchlist()
	isCharged := func(head backend.Head) bool { return head.Charged.Bytes != 0 }
	service.AddUp(charged.Heads(isCharged))
	e.life.Every(time.Second, "add up the open rounds", func(context.Context) error {
		service.AddUp(charged.Heads(isCharged))
		return nil
	})
	return service
}
