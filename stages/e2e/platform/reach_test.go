package platform_test

import (
	"testing"

	"ladder/backend/auth"
	"ladder/stages/e2e/stagetest"
)

func TestACredentialForSomeGamesRenamesNobodyInOthers(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v4")
	ours, theirs := register(s.Client, "ours"), register(s.Client, "theirs")
	key, ann := s.As(s.NewKey(auth.RoleServer, "ours")), userPath("ann")
	key.Put(ann, object{"name": "An"}).OK()
	token := s.As(key.Post(ann+"/token", nil).OK().Text("token"))
	ours.play("ann", 1)
	token.Put(ann, object{"name": "Ann"}).OK()
	ours.read("").Ranks("1 Ann 1")

	theirs.play("ann", 2, object{"name": "Their Ann"})
	theirs.play("guest", 1)
	for _, limited := range []*client{key, token} {
		limited.Put(ann, object{"name": "Mud"}).Fails(403, "forbidden")
		limited.Put(ann, object{"region_id": "tibet"}).Fails(403, "forbidden")
		limited.Put(ann, object{"name": " Ann ", "region_id": ""}).OK().Has(`{"name": "Ann"}`)
	}
	key.Put(userPath("guest"), object{"name": "Mud"}).Fails(403, "forbidden")
	key.Put(userPath("guest"), object{}).OK().Has(`{"registered": true}`)
	theirs.read("").Ranks("1 Their Ann 2", "2 guest 1")

	s.As(s.NewKey(auth.RoleServer, "ours", "theirs")).Put(ann, object{"name": "Anna"}).OK()
	theirs.read("").Ranks("1 Anna 2", "2 guest 1")
}
