// Package configs loads Ladder's configuration. The YAML files beside it are commented examples.
package configs

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"ladder/backend/calendar/zones"
	"ladder/backend/ranking"
)

// Config is every setting of the program.
type Config struct {
	Stage     string    `koanf:"stage"`
	Listen    string    `koanf:"listen"`
	Data      string    `koanf:"data"`
	PublicURL string    `koanf:"public_url"`
	Timezone  string    `koanf:"timezone"`
	Log       Log       `koanf:"log"`
	Auth      Auth      `koanf:"auth"`
	Redis     Redis     `koanf:"redis"`
	Postgres  Postgres  `koanf:"postgres"`
	Live      Live      `koanf:"live"`
	CORS      CORS      `koanf:"cors"`
	Regions   Regions   `koanf:"regions"`
	Kafka     Kafka     `koanf:"kafka"`
	Anticheat Anticheat `koanf:"anticheat"`
	Limits    Limits    `koanf:"limits"`

	TrustedProxies []string `koanf:"trusted_proxies"`

	// StageGiven tells a stage that was asked for from the default one.
	StageGiven bool `koanf:"-"`
}

// Log configures the program's own log, on standard error.
type Log struct {
	Level  string `koanf:"level"`
	Format string `koanf:"format"`
}

// Auth configures the credentials. One that is unset is generated once and kept.
type Auth struct {
	AdminToken string `koanf:"admin_token"`
	ServerKey  string `koanf:"server_key"`
	// SignUp lets anyone register as a user.
	SignUp        bool          `koanf:"signup"`
	TokenLifetime time.Duration `koanf:"token_lifetime"`
	OIDC          OIDC          `koanf:"oidc"`
}

// Redis says where the ranks are kept from v3. With no URL, Ladder runs a private server.
type Redis struct {
	URL string `koanf:"url"`
	// Shards are added to the database's list of them at v6.
	Shards []string `koanf:"shards"`
	// SocialURL is where friends are kept at v6.
	SocialURL string `koanf:"social_url"`
}

// Main returns the server for whatever has no other: redis.url, or else the first shard.
func (r Redis) Main() string { return cmp.Or(append([]string{r.URL}, r.Shards...)...) }

// Postgres says where the log is kept from v3. With no URL, Ladder runs a private server.
type Postgres struct {
	URL string `koanf:"url"`
	// MaxBacklog is how many records may wait in the journal at v3 and v4 before scores get a 503.
	MaxBacklog int `koanf:"max_backlog"`
}

// Live configures the streams.
type Live struct {
	// MaxConnections is for each instance. 0 takes the stage's default.
	MaxConnections int `koanf:"max_connections"`
}

// CORS lets browser games on other sites use the API.
type CORS struct {
	// Origins are URLs without a path, or "*" for any.
	Origins []string `koanf:"origins"`
}

// Stages lists the stages in order.
var Stages = []string{"v1", "v2", "v3", "v4", "v5", "v6"}

// Default returns the configuration of a first run.
func Default() Config {
	return Config{
		Stage: "v2", Listen: ":8080", Data: "./ladder-data", Timezone: "Asia/Shanghai",
		Log:       Log{Level: "info", Format: "text"},
		Auth:      Auth{SignUp: true, TokenLifetime: 30 * 24 * time.Hour, OIDC: defaultOIDC()},
		Regions:   Regions{IDs: slices.Clone(chineseDivisions)},
		Postgres:  Postgres{MaxBacklog: 5_000_000},
		Kafka:     Kafka{Topic: "ladder.scores", Partitions: 4},
		Anticheat: Anticheat{Enabled: true},
		Limits:    defaultLimits,
	}
}

// SlogLevel returns the least level that is logged.
func (l Log) SlogLevel() slog.Level {
	var level slog.Level
	_ = level.UnmarshalText([]byte(l.Level)) // checked on loading
	return level
}

// problems maps each key to what is wrong with its value, or to nil.
func (c *Config) problems() map[string]error {
	_, zoneErr := zones.Load(c.Timezone)
	return map[string]error{
		"stage":            oneOf(c.Stage, Stages...),
		"listen":           checkAddress(c.Listen),
		"data":             require(c.Data != "", "it must name a directory"),
		"public_url":       checkOrigin(c.PublicURL),
		"timezone":         zoneErr,
		"log.level":        oneOf(c.Log.Level, "debug", "info", "warn", "error"),
		"log.format":       oneOf(c.Log.Format, "text", "json"),
		"auth.admin_token": checkCredential(c.Auth.AdminToken),
		"auth.server_key": cmp.Or(checkCredential(c.Auth.ServerKey),
			require(c.Auth.ServerKey == "" || c.Auth.ServerKey != c.Auth.AdminToken, "it must differ from auth.admin_token")),
		"auth.token_lifetime": require(c.Auth.TokenLifetime >= time.Second, "it must be at least 1s"),
		"cors.origins": each(c.CORS.Origins, func(origin string) error {
			if origin == "*" {
				return nil
			}
			return checkOrigin(origin)
		}),
		"regions.ids":      each(c.Regions.IDs, checkSlug),
		"redis.url":        checkRedis(c.Redis.URL),
		"redis.shards":     each(c.Redis.Shards, checkRedis),
		"redis.social_url": checkRedis(c.Redis.SocialURL),
		"regions.cold": each(c.Regions.Cold, func(id string) error {
			return require(slices.Contains(c.Regions.IDs, id), "%q is not one of regions.ids", id)
		}),
		"postgres.url":         checkScheme(c.Postgres.URL, "postgres", "postgresql"),
		"postgres.max_backlog": require(c.Postgres.MaxBacklog > 0, "it must be at least 1"),
		"live.max_connections": require(c.Live.MaxConnections >= 0, "it must not be negative"),
	}
}

func require(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}

func each(values []string, check func(string) error) error {
	var problems []error
	for _, value := range values {
		problems = append(problems, check(value))
	}
	return errors.Join(problems...)
}

func checkSlug(slug string) error {
	return require(ranking.IsGameID(slug), "%q is not 1 to 64 of a-z, 0-9, _ and -", slug)
}

func oneOf(value string, allowed ...string) error {
	return require(slices.Contains(allowed, value), "%q is not one of %s", value, strings.Join(allowed, ", "))
}

func checkAddress(address string) error {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	return require(err == nil, "%q is not an address such as :8080 or 127.0.0.1:8080", address)
}

// checkOrigin refuses a path, since the pages are served from the root.
func checkOrigin(text string) error {
	return require(text == "" || isOrigin(text), "%q is not a URL without a path, such as https://scores.example.com", text)
}

func isOrigin(text string) bool {
	u, err := url.Parse(text)
	if err != nil || u.Host == "" {
		return false
	}
	return text == "http://"+u.Host || text == "https://"+u.Host
}

func checkRedis(text string) error { return checkScheme(text, "redis", "rediss", "unix") }

// checkScheme never quotes the URL, which may hold a password.
func checkScheme(text string, schemes ...string) error {
	u, err := url.Parse(text)
	return require(text == "" || err == nil && slices.Contains(schemes, u.Scheme),
		"it must be a URL that starts with %s:// (percent-encode any punctuation in a password)", strings.Join(schemes, ":// or "))
}

func checkCredential(credential string) error {
	return require(!strings.ContainsFunc(credential, func(r rune) bool { return r <= ' ' || r > '~' }),
		"it may hold only ASCII letters, digits and punctuation, as it travels in a header")
}
