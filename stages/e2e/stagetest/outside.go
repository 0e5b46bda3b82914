package stagetest

import "testing"

// ClientOf returns a client of a server that the test runs by other means, such as a proxy.
func ClientOf(t testing.TB, url, adminToken string) *Client {
	c := newClient(t)
	c.aim(url, adminToken)
	return c
}
