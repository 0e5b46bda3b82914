package stagetest

import (
	"net"
	"net/http"
)

// LoadHasKey is for the output of a load that the limits would refuse from a caller without a key.
const LoadHasKey = "The limits are on, but do not apply to the requests that are made with the admin token."

// BehindProxy has a server take the test itself for its proxy, so that Forwarding is believed.
var BehindProxy = Settings{"trusted_proxies": "127.0.0.1"}

// Forwarding returns a client that says that its requests are from an address, as a proxy does.
func (c *Client) Forwarding(address string) *Client { return c.With("X-Forwarded-For", address) }

// From returns a client that connects from another loopback address, such as 127.0.0.2. Linux has them all.
func (c *Client) From(address string) *Client {
	dialer := &net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(address)}}
	transport := &http.Transport{DialContext: dialer.DialContext}
	c.t.Cleanup(transport.CloseIdleConnections)
	other := *c
	other.http = &http.Client{Transport: transport, Timeout: c.http.Timeout}
	return &other
}
