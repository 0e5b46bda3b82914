package stages

import (
	"context"

	"ladder/backend/httpapi"
	"ladder/backend/recovery"
	"ladder/backend/screening"
)

// served is what a stage's parts give to the HTTP layer.
type served struct {
	services  httpapi.Services
	regionMap []byte
}

// wire builds a plan's parts, each from those before it. They are stopped in the opposite order.
func (p plan) wire(ctx context.Context, e *env) (served, error) {
	stores, err := p.log(ctx, e)
	if err != nil {
		return served{}, err
	}
	ranks, err := p.ranks(ctx, e, stores)
	if err != nil {
		return served{}, err
	}
	var queue screening.Queue
	if p.queue != nil {
		queue, err = p.queue(e, stores)
		if err != nil {
			return served{}, err
		}
	}
	core, err := p.core(ctx, e, stores, ranks, queue)
	if err != nil {
		return served{}, err
	}

	p.results(e, stores, core)
	s := httpapi.Services{
		Auth: e.dir.Keys, Keys: e.dir.Keys, Followers: core.followers, Intake: core.intake, Boards: core.boards,
		Organiser: p.organiser(e, stores, core), Events: eventFeed(stores),
		Internals: func(ctx context.Context) any { return describeStores(ctx, e, stores, ranks) },
	}
	s.Webhooks = sendWebhooks(e, stores, s.Events)
	s.Trail, stores.trail, err = auditTrail(e, stores)
	if err != nil {
		return served{}, err
	}
	s.Limits = limitStrangers(e, stores, core)
	if p.push != nil {
		s.Live = p.push(e, core)
	}
	if p.metrics != nil {
		s.Metrics = p.metrics(e, core, s.Live)
	}
	if p.games != nil {
		s.Registry = p.games(e, stores, core)
	}
	if p.history != nil {
		p.history(e, stores)
	}
	if p.fanOut != nil {
		p.fanOut(ctx, e, ranks, core)
	}
	if p.shards != nil {
		s.Shards, err = p.shards(ctx, e, stores, ranks, core, s.Metrics)
		if err != nil {
			return served{}, err
		}
	}
	var regionMap []byte
	if p.regions != nil {
		regionMap, err = p.regions(e, core, s.Metrics)
		if err != nil {
			return served{}, err
		}
	}
	if p.friends != nil {
		s.Friends, err = p.friends(ctx, e, stores, ranks, core, s.Metrics)
		if err != nil {
			return served{}, err
		}
		s.Auth = s.Friends.Watch(s.Auth) // a player who makes a request is online
	}
	if p.users != nil {
		s.Users = p.users(e, stores, core, s.Friends)
		s.Recovery = &recovery.Service{Store: stores.db}
		s.Auth = refuseErasedUsers(e, s.Auth, s.Users, s.Live)
	}
	s.SignIn = companySignIn(e, s.Users)
	if p.screening != nil {
		s.Review = p.screening(e, stores, core, queue, s.Metrics)
	}
	if p.audit != nil {
		p.audit(e, stores, ranks, core)
	}
	return served{services: s, regionMap: regionMap}, e.dir.Started()
}
