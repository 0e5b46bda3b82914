package limits

import "net/netip"

// Address is whom a rate is for: one IPv4 address, or an IPv6 /64, since one subscriber has all of that.
type Address = netip.Prefix

// AddressOf takes an IP address as text. All text that is not one shares the zero Address.
func AddressOf(text string) Address {
	ip, _ := netip.ParseAddr(text)
	ip = ip.Unmap()
	address, _ := ip.Prefix(min(ip.BitLen(), 64))
	return address
}
