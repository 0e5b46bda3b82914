package configs

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"os"
	"regexp"
)

// Anticheat holds what is not set for each game.
type Anticheat struct {
	// Enabled, when false, has v6 rank every new score at once, whatever its game's settings say.
	Enabled bool `koanf:"enabled"`
}

// Kafka says how scores reach screening at v6. With no brokers, Ladder runs a private one.
type Kafka struct {
	Brokers []string `koanf:"brokers"`
	Topic   string   `koanf:"topic"`
	// Group defaults to a name that only the instances on one database share.
	Group string `koanf:"group"`
	// Partitions is for a topic that Ladder creates. No more instances than that can screen at once.
	Partitions int       `koanf:"partitions"`
	TLS        KafkaTLS  `koanf:"tls"`
	SASL       KafkaSASL `koanf:"sasl"`
}

// KafkaTLS encrypts the connections. Naming any file turns it on.
type KafkaTLS struct {
	Enabled bool `koanf:"enabled"`
	// CAFile replaces the system's authorities.
	CAFile   string `koanf:"ca_file"`
	CertFile string `koanf:"cert_file"`
	KeyFile  string `koanf:"key_file"`
}

// KafkaSASL signs in to the brokers.
type KafkaSASL struct {
	Mechanism string `koanf:"mechanism"`
	Username  string `koanf:"username"`
	Password  string `koanf:"password"`
}

var topicName = regexp.MustCompile(`^[\w.-]{1,249}$`)

func (k *Kafka) problems() map[string]error {
	secured := k.TLS != KafkaTLS{} || k.SASL != KafkaSASL{}
	problems := map[string]error{
		"kafka.brokers": cmp.Or(each(k.Brokers, checkBroker),
			require(len(k.Brokers) > 0 || !secured, "it must be set for kafka.tls or kafka.sasl to apply")),
		"kafka.topic":        require(topicName.MatchString(k.Topic), "%q is not 1 to 249 of letters, digits, ., _ and -", k.Topic),
		"kafka.partitions":   require(k.Partitions >= 1 && k.Partitions <= 1000, "it must be from 1 to 1000"),
		"kafka.tls.key_file": require((k.TLS.CertFile == "") == (k.TLS.KeyFile == ""), "it goes together with kafka.tls.cert_file"),
	}
	if k.SASL != (KafkaSASL{}) {
		problems["kafka.sasl.mechanism"] = oneOf(k.SASL.Mechanism, "plain", "scram-sha-256", "scram-sha-512")
		problems["kafka.sasl.username"] = require(k.SASL.Username != "", "it is needed to sign in")
		problems["kafka.sasl.password"] = require(k.SASL.Password != "", "it is needed to sign in")
	}
	return problems
}

func checkBroker(address string) error {
	host, _, _ := net.SplitHostPort(address)
	return require(host != "" && checkAddress(address) == nil, "%q is not a host and port, such as kafka-1:9092", address)
}

// Load reads the files. It returns nil if TLS is off.
func (t KafkaTLS) Load() (*tls.Config, error) {
	if t == (KafkaTLS{}) {
		return nil, nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if t.CAFile != "" {
		authorities, err := os.ReadFile(t.CAFile)
		if err != nil {
			return nil, fmt.Errorf("configuration key kafka.tls.ca_file: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("configuration key kafka.tls.ca_file: %s holds no PEM certificate", t.CAFile)
		}
	}
	if t.CertFile != "" {
		certificate, err := tls.LoadX509KeyPair(t.CertFile, t.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("configuration keys kafka.tls.cert_file and key_file: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}
