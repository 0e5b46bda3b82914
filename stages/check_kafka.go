package stages

import (
	"context"
	"fmt"
	"strings"

	"ladder/backend/kafkaqueue"
)

func (c *checker) kafka(ctx context.Context) {
	if len(c.config.Kafka.Brokers) == 0 {
		c.report(Finding{Subject: "kafka", Warning: true, Detail: "the private broker is for trials only; set kafka.brokers for production"})
		return
	}
	detail, err := c.probeBrokers(ctx)
	c.report(Finding{Subject: "kafka", Detail: strings.Join(c.config.Kafka.Brokers, ", ") + ": " + detail, Err: err})
}

func (c *checker) probeBrokers(ctx context.Context) (string, error) {
	options, err := kafkaOptions(c.config.Kafka)
	if err != nil {
		return "", err
	}
	queue, err := kafkaqueue.New(options)
	if err != nil {
		return "", err
	}
	defer queue.Close()
	partitions, err := queue.Probe(ctx)
	if partitions == 0 {
		return fmt.Sprintf("no topic %q yet; Ladder will ask to create it", options.Topic), err
	}
	return fmt.Sprintf("topic %q, partitions: %d", options.Topic, partitions), err
}
