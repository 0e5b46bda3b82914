package organiser

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/singleflight"

	"ladder/backend"
)

// A logo's image is a record of its own, and the game holds only its version. The version is made from the
// image, and the record's id from the version. So they still match when a log is renumbered, and an image
// that is uploaded again is stored once.

const (
	logoVersionLength = 16
	maxCachedLogos    = 64
)

var errNoLogo = backend.Define(backend.NotFound, "no_logo", "this game has no logo", "该游戏没有标志图片")

// Logo is a game's picture.
type Logo struct {
	Version string
	*backend.Image
}

// SetLogo makes an image the game's logo, in this round and those that follow.
func (s *Service) SetLogo(ctx context.Context, gameID string, content []byte, seen ...backend.Seen) (*backend.Game, error) {
	image, err := checkImage(content)
	if err != nil {
		return nil, err
	}
	return s.commit(ctx, gameID, seen, func(batch *backend.Batch) error {
		version := batch.Game.Sign("logo", string(content))[:logoVersionLength]
		stored, err := s.readImage(ctx, batch.Game, version)
		if err != nil {
			return err
		}
		if stored == nil {
			batch.Add(backend.Record{Kind: backend.KindImage, ID: imageID(batch.Game, version), Detail: &backend.Detail{Image: image}})
		}
		changeLogo(batch, version)
		return nil
	})
}

// RemoveLogo leaves the game without a logo.
func (s *Service) RemoveLogo(ctx context.Context, gameID string, seen ...backend.Seen) (*backend.Game, error) {
	return s.commit(ctx, gameID, seen, func(batch *backend.Batch) error {
		changeLogo(batch, "")
		return nil
	})
}

func changeLogo(batch *backend.Batch, version string) {
	if batch.Game.Logo == version {
		return
	}
	detail := batch.Change(backend.KindSettings, func(game *backend.Game) { game.Logo = version })
	detail.Fields = []string{"logo"}
}

// Logo returns the game's present logo, and never an earlier one. expected is the version that the caller
// has been told of, if any. Another instance may have told them before this one has heard.
func (s *Service) Logo(ctx context.Context, gameID, expected string) (Logo, error) {
	head, err := s.options.Followers.KnownHead(ctx, gameID)
	if err == nil && expected != "" && expected != head.Game.Logo {
		head, err = s.options.Followers.Head(ctx, gameID)
	}
	if err != nil {
		return Logo{}, err
	}
	game := head.Game
	if game.Logo == "" {
		return Logo{}, errNoLogo
	}
	image, err := s.logos.get(game.Logo, func() (*backend.Image, error) {
		// Others wait for this read, even if its first caller leaves.
		image, err := s.readImage(context.WithoutCancel(ctx), game, game.Logo)
		if err == nil && image == nil {
			return nil, errNoLogo // it was lost when the database went back
		}
		return image, err
	})
	return Logo{game.Logo, image}, err
}

func imageID(game *backend.Game, version string) string { return game.RepeatableID("image", version) }

// readImage returns nil if the log has no image of that version.
func (s *Service) readImage(ctx context.Context, game *backend.Game, version string) (*backend.Image, error) {
	records, err := s.options.Log.Read(ctx, backend.Selection{Game: game.Key, IDs: []string{imageID(game, version)}})
	if err != nil {
		return nil, fmt.Errorf("read the logo: %w", err)
	}
	if len(records) == 0 {
		return nil, nil
	}
	return records[0].Details().Image, nil
}

// logoCache lets a whole audience ask for a new logo at once, at the cost of one read of the log.
type logoCache struct {
	reads singleflight.Group

	mu     sync.Mutex
	images map[string]*backend.Image // by version, which no two games share
}

func (c *logoCache) get(version string, read func() (*backend.Image, error)) (*backend.Image, error) {
	c.mu.Lock()
	cached := c.images[version]
	c.mu.Unlock()
	if cached != nil {
		return cached, nil
	}
	image, err, _ := c.reads.Do(version, func() (any, error) { return read() })
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.images == nil || len(c.images) >= maxCachedLogos {
		c.images = map[string]*backend.Image{}
	}
	c.images[version] = image.(*backend.Image)
	return c.images[version], nil
}
