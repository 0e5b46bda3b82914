package cli

import (
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheAddressThatPhonesReachComesFirst(t *testing.T) {
	want := []networkAddress{
		{"wlan0", net.IPv4(192, 168, 1, 23)},
		{"Local Area Connection", net.IPv4(192, 168, 137, 1)},
		{"eth0", net.IPv4(203, 0, 113, 9)},
		{"tun0", net.IPv4(10, 8, 0, 6)},
		{"docker0", net.IPv4(172, 17, 0, 1)},
	}
	assert.Equal(t, want, byReach([]networkAddress{want[4], want[2], want[3], want[1], want[0]}))
}

func TestAListenerOnOneAddressHasOnlyThatURL(t *testing.T) {
	assert.Equal(t, []string{"http://[::1]:81"}, urlsOf(&net.TCPAddr{IP: net.IPv6loopback, Port: 81}))
}
