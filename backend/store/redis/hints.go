package redis

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"ladder/backend/lib/batch"
)

// hintInterval is the least time between an instance's hints on one topic.
const hintInterval = 50 * time.Millisecond

// Hints tells other instances, over Pub/Sub, that something has changed. A hint carries no data and may
// be lost: it only makes them look sooner than they would anyway.
type Hints struct {
	store  *Store
	sender string
	wake   chan struct{}

	mu      sync.Mutex
	pending map[string]time.Time // topic → when it changed
}

// NewHints returns this instance's end of the channels.
func (s *Store) NewHints() *Hints {
	return &Hints{store: s, sender: rand.Text(), wake: make(chan struct{}, 1), pending: map[string]time.Time{}}
}

// Send queues a hint, without blocking.
func (h *Hints) Send(topic string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, queued := h.pending[topic]; !queued {
		h.pending[topic] = time.Now()
		select {
		case h.wake <- struct{}{}:
		default:
		}
	}
}

// Publish sends the queued hints until ctx ends.
func (h *Hints) Publish(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-h.wake:
		}
		h.mu.Lock()
		topics := h.pending
		h.pending = map[string]time.Time{}
		h.mu.Unlock()
		_ = h.store.server.pipeline(ctx, func(pipe redis.Pipeliner, _ runner) {
			for topic, at := range topics {
				pipe.Publish(ctx, hintChannel(topic), fmt.Sprintf("%s %d", h.sender, at.UnixMicro()))
			}
		})
		batch.Sleep(ctx, hintInterval)
	}
}

// Listen passes the other instances' hints to heard until ctx ends. It subscribes again by itself.
func (h *Hints) Listen(ctx context.Context, heard func(ctx context.Context, topic string)) error {
	subscription := h.store.server.client.PSubscribe(ctx, hintChannel("*"))
	defer context.AfterFunc(ctx, func() { _ = subscription.Close() })()
	for message := range subscription.Channel(redis.WithChannelSize(4096)) {
		var sender string
		var sent int64
		if _, err := fmt.Sscan(message.Payload, &sender, &sent); err != nil || sender == h.sender {
			continue
		}
		h.store.meters.Hints.Observe(1, max(0, time.Since(time.UnixMicro(sent))))
		heard(ctx, strings.TrimPrefix(message.Channel, hintChannel("")))
	}
	return nil
}
