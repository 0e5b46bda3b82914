package stages

import (
	"cmp"
	"context"
	"strings"
	"time"

	"ladder/backend"
	"ladder/backend/lib/batch"
	"ladder/backend/screening"
	"ladder/backend/store/kafka"
	"ladder/backend/store/local"
	"ladder/configs"
)

// kafkaScreening has scores wait for a verdict. It needs no broker to be up in order to start.
func kafkaScreening(_ context.Context, app *App) error {
	options, err := kafkaOptions(app.config.Kafka, app.dbInfo.ID)
	if err != nil {
		return err
	}
	if len(options.Brokers) == 0 {
		broker, err := local.StartBroker(app.dir.path, options.Topic, options.Partitions)
		if err != nil {
			return err
		}
		app.onClose(broker.Stop)
		app.background(func(ctx context.Context) error {
			return batch.Every(ctx, app.every(time.Minute), "trim the private broker", broker.Trim)
		})
		options.Brokers, options.Dial = []string{local.BrokerAddress}, broker.Dial
		app.Notes = append(app.Notes, "The Kafka broker is private: it runs inside Ladder, and is for trials only. Set kafka.brokers for production.")
	}
	queue, err := kafka.New(options)
	if err != nil {
		return err
	}
	app.onClose(queue.Close)
	app.screening = screening.New(screening.Options{Followers: app.can.Followers, Intake: app.can.Intake, Store: app.db, Queue: queue, Clock: app.Clock, Every: app.every})
	app.relay = screening.NewRelay(queue)
	app.onClose(app.relay.Close)
	app.background(app.screening.Consume)
	app.background(app.screening.Sweep)
	app.can.Review = app.screening
	app.metrics.WatchScreening(app.screening)
	if !app.config.Anticheat.Enabled {
		app.Notes = append(app.Notes, "anticheat.enabled is false: new scores are ranked without being screened.")
	}
	return nil
}

func kafkaOptions(config configs.Kafka, databaseID string) (kafka.Options, error) {
	group := cmp.Or(config.Group, "ladder-"+strings.ReplaceAll(databaseID, "-", ""))
	secure, err := config.TLS.Load()
	return kafka.Options{
		Brokers: config.Brokers, Topic: config.Topic, Group: group, Partitions: config.Partitions, TLS: secure,
		Mechanism: config.SASL.Mechanism, Username: config.SASL.Username, Password: config.SASL.Password,
	}, err
}

// screen returns what the scores service hands pending scores to, or nil if there are to be none.
func (app *App) screen() func(*backend.Record) {
	if !app.plan.has(backend.CanScreen) || !app.config.Anticheat.Enabled {
		return nil
	}
	return func(pending *backend.Record) { app.relay.Send(pending) }
}
