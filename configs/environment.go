package configs

import (
	"regexp"
	"strings"
)

const envPrefix = "LADDER_"

// Kubernetes gives every pod some variables for each Service in its namespace, named after the Service.
// Those of a Service called ladder or ladder-redis have our prefix. No key has any of these forms.
var (
	serviceVariable = regexp.MustCompile(`_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT_\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?)$`)
	serviceAddress  = regexp.MustCompile(`^(tcp|udp|sctp)://`)
)

func isFromKubernetes(name, value string) bool {
	if serviceVariable.MatchString(name) {
		return true
	}
	// Only its value tells this LADDER_PORT from that of a person who means the port to listen on.
	return strings.HasSuffix(name, "_PORT") && serviceAddress.MatchString(value)
}

// settingOf returns the key that a variable sets and its value, or an empty key if it sets none.
func settingOf(name, value string) (string, any) {
	if value == "" {
		return "", nil // as good as unset, which is what a blank in a Compose file means
	}
	if isFromKubernetes(name, value) {
		return "", nil
	}
	key := strings.ToLower(strings.TrimPrefix(name, envPrefix))
	return strings.ReplaceAll(key, "__", "."), value
}

func envName(key string) string {
	return envPrefix + strings.ToUpper(strings.ReplaceAll(key, ".", "__"))
}
