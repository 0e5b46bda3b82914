package auth

import "slices"

// Permission is one kind of thing that a caller may do. Each route needs one, or none.
type Permission string

// The permissions.
const (
	Read       Permission = "read"       // read a private game
	Play       Permission = "play"       // act for a player
	Serve      Permission = "serve"      // act for any player
	Score      Permission = "score"      // enter and correct scores, and see through a freeze
	Organise   Permission = "organise"   // all else in a game's console
	Monitor    Permission = "monitor"    // read the metrics
	Erase      Permission = "erase"      // erase, ban or export a player, in all games at once
	Administer Permission = "administer" // all else
)

// Role is a named set of permissions.
type Role string

// The roles.
const (
	Anonymous       Role = ""
	RolePlayer      Role = "player"
	RoleReader      Role = "reader"
	RoleMetrics     Role = "metrics"
	RoleServer      Role = "server"
	RoleScorekeeper Role = "scorekeeper"
	RoleOrganiser   Role = "organiser"
	RoleAdmin       Role = "admin"
	// RoleServerKey belongs to the deployment's one server key.
	RoleServerKey Role = "server_key"
)

// KeyRoles are those that a named key can have.
var KeyRoles = []Role{RoleAdmin, RoleOrganiser, RoleScorekeeper, RoleServer, RoleReader, RoleMetrics}

var permissions = map[Role][]Permission{
	RolePlayer:      {Play},
	RoleReader:      {Read},
	RoleMetrics:     {Monitor},
	RoleServer:      {Read, Play, Serve},
	RoleServerKey:   {Read, Play, Serve, Erase},
	RoleScorekeeper: {Read, Score},
	RoleOrganiser:   {Read, Score, Organise},
	RoleAdmin:       {Read, Play, Serve, Score, Organise, Monitor, Erase, Administer},
}

// Permissions lists what the role may do. The caller must not change them.
func (r Role) Permissions() []Permission { return permissions[r] }

// Has reports whether the role has a permission.
func (r Role) Has(permission Permission) bool { return slices.Contains(permissions[r], permission) }

// IsReadOnly reports whether the role may change nothing, not even what a stranger may.
func (r Role) IsReadOnly() bool { return r == RoleReader || r == RoleMetrics }
