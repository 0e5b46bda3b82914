package stages

import (
	"context"
	"fmt"
	"strings"

	"ladder/backend/store/kafka"
)

func (c *checker) kafka(ctx context.Context, databaseID string) {
	config := c.config.Kafka
	if len(config.Brokers) == 0 {
		c.report(Finding{Subject: "kafka", Warning: true, Detail: "the private broker is for trials only; set kafka.brokers for production"})
		return
	}
	topic, err := c.probeBrokers(ctx, databaseID)
	finding := Finding{Subject: "kafka", Detail: strings.Join(config.Brokers, ", ") + ": ", Err: err}
	if topic.Partitions == 0 {
		finding.Detail += fmt.Sprintf("no topic %q yet; Ladder will ask to create it", config.Topic)
	} else {
		finding.Detail += fmt.Sprintf("topic %q, partitions: %d, replicas: %d", config.Topic, topic.Partitions, topic.Replicas)
	}
	if topic.Partitions > 0 && topic.Replicas < topic.WantedReplicas {
		finding.Warning = true
		finding.Detail += fmt.Sprintf("; give it %d, so that screening goes on while a broker is down", topic.WantedReplicas)
	}
	c.report(finding)
}

func (c *checker) probeBrokers(ctx context.Context, databaseID string) (kafka.Report, error) {
	options, err := kafkaOptions(c.config.Kafka, databaseID)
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
