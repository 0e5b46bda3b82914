package limits

import (
	"time"

	"ladder/backend"
)

// ceilingWait is the Retry-After of a ceiling. Only the organiser can make room, so it is long enough for
// clients to report the refusal and not wait.
const ceilingWait = 10 * time.Minute

var (
	errTooFast = backend.Define(backend.Limited, "rate_limited",
		"too many requests have come from your network or account; try again in %d s",
		"你所在的网络或你的账号请求过多，请 %d 秒后重试")
	errJoiningTooFast = backend.Define(backend.Limited, "rate_limited",
		"too many new players have come from your network; try again in %d s, or use another network",
		"你所在的网络新加入的选手过多，请 %d 秒后重试，或换一个网络")
	errBusy = backend.Define(backend.Limited, "rate_limited",
		"too many large requests are under way; try again shortly",
		"正在处理的大请求过多，请稍后重试").After(2 * time.Second)

	errNoMorePlayers = backend.Define(backend.Limited, "round_full",
		"this round has as many players as the server allows; ask the organiser to make room",
		"本轮选手人数已达服务器上限，请联系组织者处理").After(ceilingWait)
	errNoMoreScores = backend.Define(backend.Limited, "round_full",
		"this round holds as many scores as the server allows; ask the organiser to make room",
		"本轮成绩数量已达服务器上限，请联系组织者处理").After(ceilingWait)
	errServerFull = backend.Define(backend.Limited, "server_full",
		"this server's games together hold as many scores as it allows; ask the organiser to make room",
		"本服务器各游戏的成绩总量已达上限，请联系组织者处理").After(ceilingWait)
	errNoMoreAccounts = backend.Define(backend.Limited, "server_full",
		"this server has as many accounts as it allows; ask the organiser to make room",
		"本服务器的账号数量已达上限，请联系组织者处理").After(ceilingWait)
	errNoMoreFriendships = backend.Define(backend.Limited, "server_full",
		"this server holds as many friendships as it allows; ask the organiser to make room",
		"本服务器的好友关系数量已达上限，请联系组织者处理").After(ceilingWait)
)
