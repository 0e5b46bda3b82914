package quiz_test

import (
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/backend/store/local"
	"ladder/stages/e2e/stagetest"
)

// A later stage extends this suite through faults, workloads and instancesAt.
var faults = []struct {
	name, from string
	inflict    func(*site)
}{
	{"kill -9", "v2", func(s *site) { s.processes[0].Restart() }},
	{"a clean restart", "v2", func(s *site) {
		s.processes[0].Stop()
		s.processes[0].Restart()
	}},
	{"Redis comes back empty", "v3", func(s *site) { s.crashRedis() }},
	{"Redis comes back from an old dump", "v3", func(s *site) {
		s.tellRedis("SAVE")
		s.awaitHealth()
		s.crashRedis()
	}},
	{"FLUSHALL", "v3", func(s *site) { s.tellRedis("FLUSHALL") }},
	{"a board's key is deleted", "v3", func(s *site) { s.tellRedis("DEL", "leaderboard:quiz:global:alltime") }},
	{"a Redis reply is lost after its command ran", "v3", func(s *site) {
		for range 3 {
			s.redisLine.DropReply("zset") // as an update names a board that it changes
			backendtest.Until(s.t, "a reply is dropped", s.redisLine.Dropped)
		}
	}},
	{"Redis fills up", "v3", func(s *site) { s.endureRefusals(fullRedis) }},
	{"Redis turns read-only", "v3", func(s *site) { s.endureRefusals(readOnlyRedis(s.t)) }},
	{"PostgreSQL stops for a while", "v3", func(s *site) {
		require.NoError(s.t, s.postgres.Stop())
		s.endureWithoutPostgres()
		require.NoError(s.t, s.postgres.Restart(s.t.Context()))
	}},
	{"everything crashes while PostgreSQL is down", "v3", func(s *site) {
		require.NoError(s.t, s.postgres.Kill())
		s.endureWithoutPostgres()
		s.processes[0].Kill()
		s.crashRedis()
		require.NoError(s.t, s.postgres.Restart(s.t.Context()))
		s.processes[0].Restart()
	}},
	{"an instance is lost with its disk", "v5", func(s *site) {
		s.processes[1].Kill()
		s.processes[1].Settings["data"] = s.t.TempDir()
		s.processes[1].Restart()
	}},
	{"kill -9 again", "v2", func(s *site) { s.processes[0].Restart() }},
}

func instancesAt(stage string) int {
	if stage >= "v5" {
		return 2
	}
	return 1
}

func TestFaultsUnderLoadLoseNothingAndShowNoWrongTable(t *testing.T) {
	stagetest.EachStage(t, "v2", func(t *testing.T, stage string) { runFaults(t, stage, 1) })
}

func runFaults(t *testing.T, stage string, passes int) {
	s := openSite(t, stage)
	s.awaitHealth()
	for range passes {
		for _, fault := range faults {
			if stage >= fault.from {
				t.Log(fault.name)
				fault.inflict(s)
				s.awaitHealth()
			}
		}
	}
	for _, lost := range s.processes[1:] {
		t.Log("an instance is killed for good")
		lost.Kill()
		require.NoError(t, os.RemoveAll(lost.Dir()))
		s.awaitHealth()
	}
	for _, c := range s.crowds {
		c.stop()
		c.instances = c.instances[:1]
		c.finish()
	}
}

// site is the real program under load, on services that are its own to break.
type site struct {
	t               *testing.T
	stage           string
	redis, postgres *local.Service
	redisLine       *backendtest.Proxy
	processes       []*stagetest.Process
	crowds          []*crowd
}

func openSite(t *testing.T, stage string) *site {
	s, services := &site{t: t, stage: stage}, settings{}
	if stage >= "v3" {
		s.redis, s.postgres = backendtest.NewRedis(t), backendtest.NewPostgres(t)
		s.redisLine = backendtest.NewProxy(t, s.redis.URL(), nil)
		services = settings{"redis.url": s.redisLine.URL.String(), "postgres.url": s.postgres.URL()}
	}
	var clients []*stagetest.Client
	for range instancesAt(stage) {
		process := stagetest.Launch(t, stage, services)
		s.processes, clients = append(s.processes, process), append(clients, process.Client)
	}
	for _, w := range workloads {
		if stage >= w.from {
			s.crowds = append(s.crowds, startCrowd(t, w, clients))
		}
	}
	return s
}

// awaitHealth returns once more scores have been confirmed than can have been under way.
func (s *site) awaitHealth() {
	for _, c := range s.crowds {
		c.await("scores are confirmed", &c.confirmed, 4*crowdSize)
		c.await("tables are served", &c.tables, 3)
	}
}

func (s *site) tellRedis(command ...any) {
	require.NoError(s.t, backendtest.DialRedis(s.t, s.redis).Do(s.t.Context(), command...).Err())
}

func (s *site) crashRedis() {
	require.NoError(s.t, s.redis.Kill())
	s.crowds[0].await("reads are refused", &s.crowds[0].outages, 2)
	require.NoError(s.t, s.redis.Restart(s.t.Context()))
}

// endureRefusals expects every instance to refuse every board, and to leave its balancer.
func (s *site) endureRefusals(r refusal) {
	s.tellRedis(r.begin...)
	for _, p := range s.processes {
		for _, c := range s.crowds {
			awaitStatus(s.t, p.Client, c.readFrom, http.StatusServiceUnavailable)
		}
		p.Get("/readyz").Fails(http.StatusServiceUnavailable, "unavailable")
	}
	s.tellRedis(r.end...)
}

// endureWithoutPostgres expects a journal to go on taking scores, and an instance without one to refuse them.
func (s *site) endureWithoutPostgres() {
	if c := s.crowds[0]; s.stage < "v5" {
		c.await("scores are confirmed without PostgreSQL", &c.confirmed, 20*crowdSize)
	} else {
		c.await("scores are refused", &c.refused, 4*crowdSize)
	}
}
