package screening_test

import (
	"bufio"
	"crypto/tls"
	"encoding/pem"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"

	"ladder/stages/e2e/stagetest"
)

// certificate returns a server's TLS settings for 127.0.0.1, and a file that makes a client trust them.
func certificate(t *testing.T) (*tls.Config, string) {
	owner := httptest.NewTLSServer(nil)
	owner.Close()
	file := filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: owner.Certificate().Raw}), 0o600))
	return &tls.Config{Certificates: owner.TLS.Certificates}, file
}

func TestTLSAndEachSASLMechanism(t *testing.T) {
	t.Parallel()
	secure, authority := certificate(t)
	s := stagetest.NewDeployment(t, "v6", stagetest.Screened, settings{"kafka.tls.ca_file": authority, "kafka.sasl.username": "ladder"}).Server()
	for _, mechanism := range []string{"plain", "scram-sha-256", "scram-sha-512"} {
		b := newBroker(t).up(kfake.TLS(secure), kfake.EnableSASL(), kfake.Superuser(strings.ToUpper(mechanism), "ladder", "sesame"))
		s.Settings["kafka.brokers"], s.Settings["kafka.sasl.mechanism"] = b.settings()["kafka.brokers"], mechanism
		s.Settings["kafka.sasl.password"] = "sesame"
		s.Restart()
		s.Play(mechanism, 50, 30)
	}

	s.Settings["kafka.sasl.password"] = "hunter2"
	s.Restart()
	problem := stats(s.Client).Has(`{"consumer_lag": null}`).Text("queue_problem")
	assert.Contains(t, problem, "kafka.sasl")
	assert.NotContains(t, problem, "hunter2")

	s.Settings["kafka.tls.ca_file"], s.Settings["kafka.tls.enabled"] = "", "true"
	s.Restart()
	assert.Contains(t, stats(s.Client).Text("queue_problem"), "certificate")

	s.Stop()
	s.Settings["kafka.tls.ca_file"] = os.DevNull
	assert.ErrorContains(t, s.TryStart(), "kafka.tls.ca_file")
}

// mockCluster runs librdkafka's brokers, which refuse to create a topic until it is used.
func mockCluster(t *testing.T) string {
	command := exec.CommandContext(t.Context(), "kcat", "-b", "127.0.0.1:1", "-X", "test.mock.num.brokers=3", "-C", "-t", "idle")
	output, err := command.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start(), "install kcat with: .ci/install kcat")
	t.Cleanup(func() { _ = command.Wait() }) // the end of the test's context has killed it
	announcement := regexp.MustCompile(`replaced with (\S+)`)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if brokers := announcement.FindStringSubmatch(lines.Text()); brokers != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return brokers[1]
		}
	}
	require.FailNow(t, "kcat started no mock cluster")
	return ""
}

func TestLibrdkafkasMockCluster(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6", stagetest.Screened, settings{"kafka.brokers": mockCluster(t)})
	g := sums(s.Client)
	g.sendCrowd()
	requireOneOutcomeEach(t, s.Deployment, g, 1)
	assert.Regexp(t, `ok    kafka `, s.Run("check").Stdout)
}
