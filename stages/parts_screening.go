package stages

import (
	"cmp"
	"strings"
	"time"

	"ladder/backend/metrics"
	"ladder/backend/screening"
	"ladder/backend/store/kafka"
	"ladder/backend/store/local"
	"ladder/configs"
)

// kafkaTopic is where scores wait for a verdict. It needs no broker to be up in order to start.
func kafkaTopic(e *env, stores stores) (screening.Queue, error) {
	options, err := KafkaOptions(e.config.Kafka, stores.databaseID)
	if err != nil {
		return nil, err
	}
	if len(options.Brokers) == 0 {
		broker, err := local.StartBroker(e.config.Data, options.Topic, options.Partitions)
		if err != nil {
			return nil, err
		}
		e.life.OnClose(broker.Stop)
		e.life.Every(time.Minute, "trim the private broker", broker.Trim)
		e.life.Note("The Kafka broker is private: it runs inside Ladder, and is for trials only. Set kafka.brokers for production.")
		options.Brokers = []string{local.BrokerAddress}
		options.Dial = broker.Dial
	}
	queue, err := kafka.New(options)
	if err != nil {
		return nil, err
	}
	e.life.OnClose(queue.Close)
	return queue, nil
}

// KafkaOptions reads the TLS files, and names the consumer group after the database unless it is configured.
func KafkaOptions(config configs.Kafka, databaseID string) (kafka.Options, error) {
	group := cmp.Or(config.Group, "ladder-"+strings.ReplaceAll(databaseID, "-", ""))
	secure, err := config.TLS.Load()
	return kafka.Options{
		Brokers: config.Brokers, Topic: config.Topic, Group: group, Partitions: config.Partitions, TLS: secure,
		Mechanism: config.SASL.Mechanism, Username: config.SASL.Username, Password: config.SASL.Password,
	}, err
}

// scoreScreening gives a verdict on each score in the queue.
func scoreScreening(e *env, stores stores, core core, queue screening.Queue, metrics *metrics.Service) *screening.Service {
	service := screening.New(screening.Options{
		Followers: core.followers, Intake: core.intake, Store: stores.db, Queue: queue, Clock: e.clock, Every: e.life.Paced,
	})
	e.life.Go(service.Consume)
	e.life.Go(service.Sweep)
	metrics.WatchScreening(service)
	if !e.config.Anticheat.Enabled {
		e.life.Note("anticheat.enabled is false: new scores are ranked without being screened.")
	}
	return service
}
