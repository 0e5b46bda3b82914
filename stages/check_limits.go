package stages

import (
	"fmt"

	"ladder/backend/live"
)

func (c *checker) fileLimit() {
	room, wanted := live.Capacity(), c.config.Live.MaxConnections
	finding := Finding{Subject: "file limit", Detail: fmt.Sprintf("room for about %d streams", room)}
	if wanted > room {
		finding.Err = fmt.Errorf("live.max_connections is %d, but there is room for about %d streams; raise ulimit -n, or LimitNOFILE under systemd", wanted, room)
	} else if finding.Warning = wanted == 0 && room < streamsPerInstance; finding.Warning {
		finding.Detail += "; for more, raise ulimit -n, or LimitNOFILE under systemd"
	}
	c.report(finding)
}
