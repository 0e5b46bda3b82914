package backend

// Capability names a group of features, for the pages and for a caller who asks too early a stage.
type Capability string

// The capabilities.
const (
	CanOffline     Capability = "offline"
	CanScore       Capability = "scores"
	CanOrganise    Capability = "organiser"
	CanPush        Capability = "live"
	CanMeasure     Capability = "metrics"
	CanHostGames   Capability = "games"
	CanKeepHistory Capability = "periods"
	CanKnowUsers   Capability = "users"
	CanFanOut      Capability = "cluster"
	CanScreen      Capability = "anticheat"
	CanBefriend    Capability = "friends"
	CanLocate      Capability = "regions"
	CanTier        Capability = "tiers"
	CanShard       Capability = "shards"
	// CanSignIn comes with the configuration, and not with a stage.
	CanSignIn Capability = "company_sign_in"
)
