package check

import (
	"context"
	"fmt"
	"strings"

	"ladder/backend/store/kafka"
	"ladder/stages"
)

func (c *checker) kafka(ctx context.Context, databaseID string) {
	config := c.config.Kafka
	if len(config.Brokers) == 0 {
		c.warn("kafka", "the private broker is for trials only; set kafka.brokers for production")
		return
	}
	topic, err := c.probeBrokers(ctx, databaseID)
	brokers := strings.Join(config.Brokers, ", ")
	detail := fmt.Sprintf("%s: topic %q, partitions: %d, replicas: %d", brokers, config.Topic, topic.Partitions, topic.Replicas)
	switch {
	case err != nil:
		c.fail("kafka", err)
	case topic.Partitions == 0:
		c.report("kafka", fmt.Sprintf("%s: no topic %q yet; Ladder will ask to create it", brokers, config.Topic), nil)
	case topic.Replicas < topic.WantedReplicas:
		c.warn("kafka", fmt.Sprintf("%s; give it %d, so that screening goes on while a broker is down", detail, topic.WantedReplicas))
	default:
		c.report("kafka", detail, nil)
	}
}

func (c *checker) probeBrokers(ctx context.Context, databaseID string) (kafka.Report, error) {
	options, err := stages.KafkaOptions(c.config.Kafka, databaseID)
	if err != nil {
		return kafka.Report{}, err
	}
	queue, err := kafka.New(options)
	if err != nil {
		return kafka.Report{}, err
	}
	defer queue.Close()
	return queue.Probe(ctx)
}
