package configs

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-viper/mapstructure/v2"
	"github.com/knadh/koanf/parsers/yaml"
	"github.com/knadh/koanf/providers/confmap"
	"github.com/knadh/koanf/providers/env/v2"
	"github.com/knadh/koanf/providers/file"
	"github.com/knadh/koanf/v2"
)

// Sources are where settings come from. Each overrides those before it, and all override Default.
type Sources struct {
	File        string   // YAML; empty for none
	Environment []string // as from os.Environ
	Flags       map[string]any
}

// Load reads and checks the configuration. Its error names every key that is unknown or wrong.
func Load(sources Sources) (Config, error) {
	k := koanf.New(".")
	if sources.File != "" {
		if err := k.Load(file.Provider(sources.File), yaml.Parser()); err != nil {
			return Config{}, fmt.Errorf("configuration file %s: %w", sources.File, err)
		}
	}
	environment := env.Provider(".", env.Opt{
		Prefix: envPrefix, EnvironFunc: func() []string { return sources.Environment },
		TransformFunc: settingOf,
	})
	if err := errors.Join(k.Load(environment, nil), k.Load(confmap.Provider(sources.Flags, "."), nil)); err != nil {
		return Config{}, err
	}

	config := Default()
	if k.Exists("regions.ids") {
		config.Regions.IDs = nil // or a shorter list would only replace the start of the default one
	}
	var decoded mapstructure.Metadata
	err := k.UnmarshalWithConf("", &config, koanf.UnmarshalConf{DecoderConfig: &mapstructure.DecoderConfig{
		Result: &config, Metadata: &decoded, WeaklyTypedInput: true,
		DecodeHook: mapstructure.ComposeDecodeHookFunc(refuseBareNumbers,
			mapstructure.StringToTimeDurationHookFunc(), mapstructure.StringToSliceHookFunc(",")),
	}})
	if err != nil {
		return Config{}, fmt.Errorf("configuration: %w", err)
	}
	config.StageGiven = k.Exists("stage")
	config.PublicURL = strings.TrimRight(config.PublicURL, "/")
	return config, check(config, k.Keys(), decoded.Unused)
}

// check names each key that has a wrong value, or that is at or under one of the unused ones.
func check(config Config, keys, unused []string) error {
	problems := config.problems()
	maps.Copy(problems, config.Kafka.problems())
	maps.Copy(problems, config.limitProblems())
	maps.Copy(problems, config.Auth.OIDC.problems())
	for _, key := range keys {
		if slices.ContainsFunc(unused, func(section string) bool { return strings.HasPrefix(key+".", section+".") }) {
			problems[key] = unknownKey(key)
		}
	}
	var all []error
	for _, key := range slices.Sorted(maps.Keys(problems)) {
		if problems[key] != nil {
			all = append(all, fmt.Errorf("configuration key %s: %w", key, problems[key]))
		}
	}
	return errors.Join(all...)
}

func unknownKey(key string) error {
	if key == "port" {
		return errors.New("there is no such key (in the environment it would be LADDER_PORT); " +
			"the port is part of listen, as in LADDER_LISTEN=:9000 or --listen :9000")
	}
	return fmt.Errorf("there is no such key (in the environment it would be %s)", envName(key))
}

// refuseBareNumbers stops YAML's numbers and booleans from becoming some other text or a count of
// nanoseconds: a token 0123 would turn into "83".
func refuseBareNumbers(from, to reflect.Type, value any) (any, error) {
	switch {
	case from.Kind() == reflect.String, from == to:
	case to.Kind() == reflect.String:
		return nil, errors.New("it must be text: put it in quotes")
	case to == reflect.TypeFor[time.Duration]():
		return nil, errors.New("it needs a unit, as in 30s or 24h")
	case to.Kind() == reflect.Int && (from.Kind() == reflect.Bool || from.Kind() == reflect.Float64):
		return nil, errors.New("it must be a whole number")
	}
	return value, nil
}
