package configs_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/configs"
)

func yamlFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "ladder.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestAFirstRunNeedsNoConfiguration(t *testing.T) {
	config, err := configs.Load(configs.Sources{Environment: []string{"HOME=/", "LADDER_STAGE="}})
	require.NoError(t, err)
	assert.Equal(t, []string{"v2", ":8080", "./ladder-data", "Asia/Shanghai"}, []string{config.Stage, config.Listen, config.Data, config.Timezone})
	assert.False(t, config.StageGiven)
}

func TestFlagsBeatTheEnvironmentWhichBeatsTheFile(t *testing.T) {
	config, err := configs.Load(configs.Sources{
		File:        yamlFile(t, "stage: v1\nlisten: ':1'\ndata: file\npublic_url: https://quiz.example/\nlog: {level: warn, format: json}"),
		Environment: []string{"LADDER_LISTEN=:2", "LADDER_DATA=environment", "LADDER_LOG__LEVEL=debug", "LADDER_POSTGRES__MAX_BACKLOG=7"},
		Flags:       map[string]any{"data": "flag"},
	})
	require.NoError(t, err)
	want := configs.Default()
	want.Stage, want.StageGiven, want.Listen, want.Data, want.PublicURL = "v1", true, ":2", "flag", "https://quiz.example"
	want.Log.Level, want.Log.Format, want.Postgres.MaxBacklog = "debug", "json", 7
	assert.Equal(t, want, config)
}

func TestAnUnknownKeyOrBadValueIsNamed(t *testing.T) {
	for text, key := range map[string]string{
		"stgae: v2":                        "stgae",
		"redis: {uri: x}":                  "redis.uri",
		"cache: {size: 1}":                 "cache.size",
		"stage: v9":                        "stage",
		"listen: '8080'":                   "listen",
		"listen: ':99999'":                 "listen",
		"data: ''":                         "data",
		"timezone: Mars/Olympus":           "timezone",
		"timezone: Local":                  "timezone",
		"timezone: localtime":              "timezone",
		"timezone: Asia//Shanghai":         "timezone",
		"public_url: quiz.example":         "public_url",
		"public_url: http://a.example/sub": "public_url",
		"log: {level: loud}":               "log.level",
		"log: debug":                       "log",
		"auth: {admin_token: 0123}":        "auth.admin_token",
		"auth: {admin_token: 口令}":          "auth.admin_token",
		"postgres: {max_backlog: 0}":       "postgres.max_backlog",
		"postgres: {max_backlog: many}":    "postgres.max_backlog",
		"postgres: {max_backlog: 1.5}":     "postgres.max_backlog",
		"live: {max_connections: true}":    "live.max_connections",
		"live: {max_connections: -1}":      "live.max_connections",
		"limits: {round_players: 0}":       "limits.round_players",
		"trusted_proxies: [nginx]":         "trusted_proxies",
		"kafka: {brokers: [kafka-1]}":      "kafka.brokers",
		"kafka: {tls: {enabled: true}}":    "kafka.brokers",
		"kafka: {topic: 'a b'}":            "kafka.topic",
		"kafka: {sasl: {username: a}}":     "kafka.sasl.mechanism",
		"kafka: {tls: {cert_file: a}}":     "kafka.tls.key_file",
		"stage: [v2":                       "ladder.yaml",
	} {
		_, err := configs.Load(configs.Sources{File: yamlFile(t, text)})
		assert.ErrorContains(t, err, key, text)
	}
}

func TestEveryMistakeIsListedAndNoPasswordQuoted(t *testing.T) {
	_, err := configs.Load(configs.Sources{Environment: []string{
		"LADDER_REDIS_URL=x", "LADDER_REDIS__URL=http://:hunter2@cache", "LADDER_POSTGRES__URL=postgres://me:hunter2%@db",
	}})
	for _, key := range []string{"redis_url", "redis.url", "postgres.url"} {
		require.ErrorContains(t, err, key)
	}
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestTheVariablesOfKubernetesServicesArePassedOver(t *testing.T) {
	var environment []string
	for _, service := range []string{"LADDER", "LADDER_REDIS", "LADDER_POSTGRES", "LADDER_KAFKA_0", "LADDER_LOG"} {
		for _, variable := range []string{
			"_SERVICE_HOST=10.0.0.11", "_SERVICE_PORT=8080", "_SERVICE_PORT_HTTP_METRICS=8080", "_PORT=tcp://10.0.0.11:8080",
			"_PORT_8080_TCP=tcp://10.0.0.11:8080", "_PORT_8080_TCP_PROTO=tcp", "_PORT_8080_TCP_PORT=8080",
			"_PORT_8080_TCP_ADDR=10.0.0.11", "_PORT_53_UDP=udp://[fd00::1]:53",
		} {
			environment = append(environment, service+variable)
		}
	}
	config, err := configs.Load(configs.Sources{Environment: environment})
	require.NoError(t, err)
	assert.Equal(t, configs.Default(), config)

	for mistake, hint := range map[string]string{
		"LADDER_STAGEE=v4":                  "LADDER_STAGEE",
		"LADDER_REDIS_URL=tcp://cache:6379": "LADDER_REDIS_URL",
		"LADDER_REDIS_PORT=6379":            "LADDER_REDIS_PORT",
		"LADDER_REDIS__PORT=6379":           "LADDER_REDIS__PORT",
		"LADDER_PORT=9000":                  "LADDER_LISTEN=:9000",
	} {
		_, err := configs.Load(configs.Sources{Environment: append(environment, mistake)})
		assert.ErrorContains(t, err, hint, mistake)
	}
}

func TestAMissingFileStopsTheStart(t *testing.T) {
	_, err := configs.Load(configs.Sources{File: filepath.Join(t.TempDir(), "absent.yaml")})
	assert.ErrorContains(t, err, "absent.yaml")
}

func TestEveryStageHasAnExampleThatLoads(t *testing.T) {
	examples, err := filepath.Glob("v[0-9].yaml")
	require.NoError(t, err)
	var stages []string
	for _, example := range examples {
		config, err := configs.Load(configs.Sources{File: example})
		require.NoError(t, err, example)
		assert.Equal(t, example, config.Stage+".yaml")
		stages = append(stages, config.Stage)
	}
	assert.Equal(t, configs.Stages, stages)
}
