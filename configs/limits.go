package configs

import (
	"cmp"
	"net"
	"net/netip"
)

// Limits bound what callers without a key can make the server keep.
type Limits struct {
	Enabled bool `koanf:"enabled"`
	// PeoplePerAddress is the size of the crowd that one address's rates allow for.
	PeoplePerAddress int `koanf:"people_per_address"`
	// RoundPlayers and RoundMB are ceilings for each round of each game. A RoundMB of 0 takes the stage's default.
	RoundPlayers int `koanf:"round_players"`
	RoundMB      int `koanf:"round_mb"`
	// Accounts is a ceiling on those that are made by signing up.
	Accounts int `koanf:"accounts"`
}

var defaultLimits = Limits{Enabled: true, PeoplePerAddress: 10_000, RoundPlayers: 100_000, Accounts: 500_000}

// MegabytesPerRound returns RoundMB, or else the default, which is smaller where the whole log is in memory.
func (l Limits) MegabytesPerRound(isInMemory bool) int {
	if isInMemory {
		return cmp.Or(l.RoundMB, 250)
	}
	return cmp.Or(l.RoundMB, 1000)
}

// largestLimit keeps the figures that are worked out from a limit from overflowing.
const largestLimit = 1_000_000_000

func (c *Config) limitProblems() map[string]error {
	from := func(least, value int) error {
		return require(least <= value && value <= largestLimit,
			"it must be from %d to %d; to lift the limits, set limits.enabled to false", least, largestLimit)
	}
	return map[string]error{
		"limits.people_per_address": from(1, c.Limits.PeoplePerAddress),
		"limits.round_players":      from(1, c.Limits.RoundPlayers),
		"limits.round_mb":           from(0, c.Limits.RoundMB),
		"limits.accounts":           from(1, c.Limits.Accounts),
		"trusted_proxies": each(c.TrustedProxies, func(text string) error {
			return require(parseRange(text) != nil, "%q is not an address or a range, such as 127.0.0.1 or 10.0.0.0/24", text)
		}),
	}
}

// ProxyRanges returns trusted_proxies, with a lone address as a range of one.
func (c *Config) ProxyRanges() []*net.IPNet {
	var ranges []*net.IPNet
	for _, text := range c.TrustedProxies {
		ranges = append(ranges, parseRange(text)) // checked on loading
	}
	return ranges
}

// parseRange returns nil for text that is neither a range nor an address.
func parseRange(text string) *net.IPNet {
	if address, err := netip.ParseAddr(text); err == nil {
		text = netip.PrefixFrom(address, address.BitLen()).String()
	}
	_, addresses, _ := net.ParseCIDR(text)
	return addresses
}
