package cli

import (
	"cmp"
	"net"
	"regexp"
	"slices"
	"strconv"
)

// virtualInterface matches the adapters of containers, virtual machines and VPNs, which phones cannot reach.
var virtualInterface = regexp.MustCompile(
	`(?i)^(docker|br-|veth|virbr|vmnet|vboxnet|tun|tap|utun|wg|zt|tailscale|bridge|cni|flannel|lxc|lxd|ppp)|vmware|virtualbox|vpn|wsl`)

// networkAddress is one IPv4 address of this machine.
type networkAddress struct {
	adapter string
	ip      net.IP
}

// urlsOf lists a listener's URLs, the likeliest to work from a phone first. There is always one.
func urlsOf(listener *net.TCPAddr) []string {
	var urls []string
	if listener.IP.IsUnspecified() {
		for _, address := range byReach(machineAddresses()) {
			urls = append(urls, httpURL(address.ip.String(), listener.Port))
		}
	}
	if len(urls) == 0 {
		urls = append(urls, localURL(listener))
	}
	return urls
}

// localURL is a listener's URL on this machine.
func localURL(listener *net.TCPAddr) string {
	if listener.IP == nil || listener.IP.IsUnspecified() {
		return httpURL("localhost", listener.Port)
	}
	return httpURL(listener.IP.String(), listener.Port)
}

func httpURL(host string, port int) string {
	return "http://" + net.JoinHostPort(host, strconv.Itoa(port))
}

func machineAddresses() []networkAddress {
	var found []networkAddress
	adapters, _ := net.Interfaces() // without them, the server is still reachable on this machine
	for _, adapter := range adapters {
		if adapter.Flags&net.FlagRunning == 0 {
			continue
		}
		addresses, _ := adapter.Addrs()
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
				found = append(found, networkAddress{adapter.Name, network.IP})
			}
		}
	}
	return found
}

// byReach puts real adapters before virtual ones, then private networks before public ones.
func byReach(addresses []networkAddress) []networkAddress {
	penalty := func(a networkAddress) (points int) {
		if virtualInterface.MatchString(a.adapter) {
			points += 4
		}
		if !a.ip.IsPrivate() {
			points += 2
		}
		if a.ip.To4()[3] == 1 { // usually a router's address, so this network is likely the machine's own hotspot
			points++
		}
		return points
	}
	slices.SortStableFunc(addresses, func(a, b networkAddress) int { return cmp.Compare(penalty(a), penalty(b)) })
	return addresses
}
