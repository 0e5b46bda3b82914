// Package stagetest runs whole stages for tests, in process or as the real binary, and talks to them
// over HTTP. A package that uses it calls backendtest.Main from its TestMain.
package stagetest

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"ladder/backend/backendtest"
	"ladder/backend/store/local"
	"ladder/configs"
)

// AdminToken is the admin token of every deployment whose test does not choose another.
const AdminToken = "test-admin-token-0123456789"

// Settings are configuration keys, such as "postgres.max_backlog", with their values. An empty value
// leaves a key unset.
type Settings map[string]string

// Screened leaves screening at v6 as Ladder's defaults have it, which is on.
var Screened = Settings{"anticheat.enabled": ""}

// StagesFrom lists a stage and those after it, or none if there is no such stage yet.
func StagesFrom(first string) []string {
	return slices.DeleteFunc(slices.Clone(configs.Stages), func(stage string) bool { return stage < first })
}

// EachStage runs a test at a stage and at every later one, in parallel.
func EachStage(t *testing.T, from string, test func(t *testing.T, stage string)) {
	t.Helper()
	t.Parallel()
	for _, stage := range StagesFrom(from) {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			test(t, stage)
		})
	}
}

// EachServer runs a test against a new in-process server of a stage and of every later one.
func EachServer(t *testing.T, from string, test func(t *testing.T, s *Server)) {
	t.Helper()
	EachStage(t, from, func(t *testing.T, stage string) { test(t, Start(t, stage)) })
}

// Deployment is a configuration with the data directory and services that it points at. It outlives
// the servers that run on it, and a test may change it between them.
type Deployment struct {
	Settings Settings
	// Redis is nil before v3, and if the test gave redis.url.
	Redis *local.Service

	t testing.TB
}

// NewDeployment returns an empty deployment of a stage.
func NewDeployment(t testing.TB, stage string, settings ...Settings) *Deployment {
	d := &Deployment{t: t, Settings: Settings{
		"stage": stage, "listen": "127.0.0.1:0", "data": t.TempDir(), "auth.admin_token": AdminToken,
		"anticheat.enabled": "false", // most tests play as no honest player does; see Screened
	}}
	for _, more := range settings {
		maps.Copy(d.Settings, more)
	}
	return d
}

// Stage returns the configured stage.
func (d *Deployment) Stage() string { return d.Settings["stage"] }

// Dir returns the data directory.
func (d *Deployment) Dir() string { return d.Settings["data"] }

// Sibling returns the deployment of one more instance: the same services, and a directory of its own.
func (d *Deployment) Sibling() *Deployment {
	d.provide()
	sibling := NewDeployment(d.t, d.Stage(), d.Settings, Settings{"data": d.t.TempDir()})
	sibling.Redis = d.Redis
	return sibling
}

// provide starts the services that the stage needs and the test has not mentioned.
func (d *Deployment) provide() {
	if d.Stage() < "v3" {
		return
	}
	if _, mentioned := d.Settings["redis.url"]; !mentioned {
		d.Redis = backendtest.NewRedis(d.t)
		d.Settings["redis.url"] = d.Redis.URL()
	}
	if _, mentioned := d.Settings["postgres.url"]; !mentioned {
		d.Settings["postgres.url"] = backendtest.NewDatabase(d.t)
	}
}

// environment returns the settings as LADDER_ variables.
func (d *Deployment) environment() []string {
	d.provide()
	var variables []string
	for key, value := range d.Settings {
		variables = append(variables, "LADDER_"+strings.ToUpper(strings.ReplaceAll(key, ".", "__"))+"="+value)
	}
	return variables
}
