package backend

// Bad input. The first argument of each is the field: see Error.On.
var (
	ErrRequired = Define(Invalid, "required",
		"%s is required", "请填写%s")
	ErrTooLong = Define(Invalid, "too_long",
		"%s must be at most %d characters", "%s不能超过 %d 个字符")
	ErrTooMany = Define(Invalid, "too_many",
		"%s may hold at most %d items", "%s最多 %d 项")
	ErrBadText = Define(Invalid, "invalid_text",
		"%s holds a control character, a line break or bytes that are not UTF-8", "%s含有控制字符、换行或无效的编码").
		Plainly("%[1]s has a line break or an invisible character in it; type it again", "%[1]s含有换行或不可见的字符，请重新输入")
	ErrNotANumber = Define(Invalid, "not_a_number",
		"%s must be a number, not %.40s", "%s必须是数字，而不是 %.40s")
	ErrNotWhole = Define(Invalid, "not_whole",
		"%s must be a whole number, not %.40s", "%s必须是整数，而不是 %.40s")
	ErrTooPrecise = Define(Invalid, "too_precise",
		"%s may have at most %d decimal places, not %.40s", "%s最多 %d 位小数，而不是 %.40s")
	ErrOutOfRange = Define(Invalid, "out_of_range",
		"%s must be from %v to %v, not %.40v", "%s必须在 %v 到 %v 之间，而不是 %.40v")
	ErrNotOneOf = Define(Invalid, "invalid_value",
		"%s must be one of %s, not %.64q", "%s必须是 %s 之一，而不是 %.64q").
		Plainly("%[1]s is not one of the choices on offer", "%[1]s不在可选范围内")
	ErrBadValue = Define(Invalid, "invalid_value",
		"%s must be %s", "%s必须是%s")
	ErrUnknownDepartment = Define(Invalid, "unknown_department",
		"%s %q is not one of this contest's", "本次比赛没有这个%s：%q").
		Plainly("%[1]s must be one of this contest's, and %[2]q is not", "%[1]s必须是本次比赛中的一个，%[2]q 不在其中")
	ErrUnknownPart = Define(Invalid, "unknown_part",
		"%s %q is not one of this game's", "本次比赛没有这个%s：%q").
		Plainly("%[1]s must be one of this contest's, and %[2]q is not", "%[1]s必须是本次比赛中的一个，%[2]q 不在其中")
	ErrNotATime = Define(Invalid, "not_a_number",
		"%s must be a time such as 1:23.456, or a number of seconds, not %.40s", "%s必须是 1:23.456 这样的时间或秒数，而不是 %.40s")
	ErrBlockedName = Define(Invalid, "blocked_name",
		"%s is one that the organiser does not allow; choose another", "组织者不允许使用这个%s，请换一个")
	ErrAmbiguousPlayer = Define(Conflict, "ambiguous_player",
		"%s is needed too, since %d players are called %q", "还需要%s：有 %d 位选手叫 %q").
		Plainly("%[1]s is needed too, since %[2]d people are called %[3]q", "还需要填写%[1]s：有 %[2]d 人叫 %[3]q")
	ErrTotalTooLarge = Define(Invalid, "total_too_large",
		"%s would take this player's total past %v", "%s会使该玩家的累计分超过 %v")
)

// Refusals.
var (
	ErrBadRows = Define(Invalid, "invalid_rows",
		"nothing was imported; bad rows: %d. The first, on line %d: %s", "未导入任何数据：有 %d 行有误。第 %d 行：%s").
		Plainly("the number of lines with mistakes is %[1]d", "共有 %[1]d 行有误")
	ErrUnauthorized = Define(Unauthorized, "unauthorized",
		"this needs a valid credential in the Authorization header", "需要有效的凭证").
		Plainly("you are not signed in, or your link no longer works; open your latest link, or sign in again", "你尚未登录，或链接已失效；请打开最新的链接，或重新登录")
	ErrTokenExpired = Define(Unauthorized, "token_expired",
		"this player token has expired", "玩家令牌已过期").
		Plainly("your sign-in has expired; open the leaderboard from the game again", "登录已过期，请从游戏中重新打开排行榜")
	ErrKeyConfigured = Define(Conflict, "key_configured",
		"auth.%s is set in the configuration; change it there and restart", "auth.%s 由配置指定，请修改配置后重启").
		Plainly("this key is set in the server's configuration; change it there and restart", "该密钥由服务器配置指定，请修改配置后重启")
	ErrForbidden = Define(Forbidden, "forbidden",
		"this credential may not do that", "该凭证无权执行此操作").
		Plainly("you are not allowed to do that", "你无权执行此操作")
	ErrOrganiserOnly = Define(Unauthorized, "organiser_only",
		"only the organiser or the game's server may enter scores", "只有组织者或游戏服务器可以录入成绩")
	ErrRosterOnly = Define(Unauthorized, "roster_only",
		"scores are taken only through a personal link from the organiser", "请使用组织者发给你的专属链接提交成绩")
	ErrStaffNotOnRoster = Define(Forbidden, "not_on_roster",
		"only people on the roster may enter scores, and this work account is not on it", "仅名单上的人可以提交成绩，该工作账号不在名单上").
		Plainly("you are not on the roster of this contest; ask the organiser to add you", "你不在本场比赛的名单上，请联系组织者添加")
	ErrNotOpen = Define(Conflict, "not_open",
		"the contest has not opened yet", "比赛尚未开始")
	ErrClosed = Define(Conflict, "closed",
		"the contest is closed", "比赛已结束")
	ErrNotClosed = Define(Conflict, "not_closed",
		"close the contest before showing the podium", "请先结束比赛，再揭晓领奖台")
	ErrAttemptsUsed = Define(Conflict, "attempts_used",
		"no attempts are left; the limit is %d", "提交次数已用完（上限 %d 次）")
	ErrPastRound = Define(Conflict, "past_round",
		"that score belongs to an earlier round, which can no longer change", "该成绩属于之前的轮次，无法再修改")
	ErrNotConfirmed = Define(Conflict, "not_confirmed",
		"that score is %s and has never counted; confirm or reject it in the anti-cheat review instead",
		"该成绩的状态是 %s，从未计入榜单；请到反作弊审核中通过或驳回").
		Plainly("that score has never counted; confirm or reject it in the review of scores instead", "该成绩从未计入榜单，请到成绩审核中通过或驳回")
	ErrMerged = Define(Conflict, "merged",
		"that player has been merged into %q; undo that first", "该选手已并入 %q，请先撤销合并")
	ErrCannotUndo = Define(Conflict, "cannot_undo",
		"that change cannot be undone: it has been undone or overtaken by a later one", "无法撤销：该修改已被撤销，或已被之后的修改覆盖")
	ErrImporting = Define(Conflict, "importing",
		"a large import is under way; try again once the running server has finished it, or undone it if it was interrupted",
		"正在进行大批量导入；请等运行中的服务器完成导入（若已中断则为撤销）后再试")
	ErrRuleLocked = Define(Conflict, "rule_locked",
		"%s cannot change once the round has a score; start a new round first", "本轮已有成绩，不能再修改%s；请先开始新一轮")
	ErrGameExists = Define(Conflict, "game_exists",
		"a game called %q already exists", "游戏 %q 已存在").
		Plainly("another game has the ID %[1]q; choose a different one", "已有游戏使用 ID %[1]q，请换一个")
	ErrBuiltIn = Define(Conflict, "built_in",
		"the quiz cannot be deleted; start a new round to clear it", "内置竞赛不能删除，可以开始新一轮来清空")
	ErrNoSignUp = Define(Forbidden, "signup_closed",
		"this server does not let players sign themselves up", "此服务器不开放自助注册")
	ErrRegisteredUser = Define(Unauthorized, "registered_user",
		"that user is registered, so their scores need their token or the server key", "该用户已注册，提交成绩需要其令牌或服务器密钥").
		Plainly("that player has an account, and must be signed in to enter a score", "该玩家已注册，需要登录后才能提交成绩")
	ErrTooManyPeriods = Define(Invalid, "too_many_periods",
		"from and to take in more than %d periods; ask for fewer", "from 与 to 之间超过 %d 个周期，请缩小范围").
		Plainly("those dates take in more than %[1]d periods; choose dates that are closer together", "所选日期超过 %[1]d 个周期，请缩小范围")
	ErrUnknownRegion = Define(NotFound, "unknown_region",
		"there is no region %.64q; /api/regions lists them", "没有地区 %.64q，可用地区见 /api/regions").
		Plainly("there is no such region", "没有这个地区")
	ErrUnknownTier = Define(NotFound, "unknown_tier",
		"this game has no such tier", "该游戏没有这个段位")
	ErrUnknownShard = Define(NotFound, "unknown_shard",
		"there is no shard %.64q", "没有分片 %.64q")
	ErrUnfitRedis = Define(Conflict, "unfit_redis",
		"the Redis at %s %s", "位于 %s 的 Redis 不可用：%s")
	ErrShardsBusy = Define(Conflict, "shards_busy",
		"another change of shards is under way", "另一项分片操作正在进行")
	ErrShardRefused = Define(Conflict, "shard_refused",
		"that cannot be done: %v", "无法执行：%v")
	ErrTooManyWebhooks = Define(Conflict, "too_many_webhooks",
		"a server may have at most %d webhooks; delete one first", "最多只能有 %d 个 Webhook，请先删除一个")
	ErrUnknownWebhook = Define(NotFound, "unknown_webhook",
		"there is no such webhook", "没有这个 Webhook")
	ErrUnknownDelivery = Define(NotFound, "unknown_delivery",
		"that event is not among this webhook's deliveries", "该 Webhook 的投递记录中没有这个事件")
	ErrUnknownUser = Define(NotFound, "unknown_user",
		"there is no such user", "没有这个用户")
	ErrUnknownGame = Define(NotFound, "unknown_game",
		"there is no such game", "没有这个游戏")
	ErrUnknownScore = Define(NotFound, "unknown_score",
		"there is no score with that id", "没有这条成绩")
	ErrUnknownPlayer = Define(NotFound, "unknown_player",
		"that player has no score in this round, and is not on the roster", "该玩家在本轮没有成绩，也不在名单中")
	ErrNotOnRoster = Define(NotFound, "unknown_player",
		"that player is not on the roster, and so has no link", "该选手不在名单中，没有专属链接")
	ErrUnknownGroup = Define(NotFound, "unknown_group",
		"there is no group called %.64q", "没有名为 %.64q 的分组")
	ErrUnknownChange = Define(NotFound, "unknown_change",
		"there is no change with that id that can be undone", "没有这条可撤销的修改")
	ErrUnknownRound = Define(NotFound, "unknown_round",
		"there is no round %d", "没有第 %d 轮")
	ErrNotRanked = Define(NotFound, "not_ranked",
		"that player is not on this board", "该玩家不在此排行榜上")
)

// Failures that pass.
var (
	ErrStorage = Define(Unavailable, "unavailable",
		"the store is unavailable and the request was not acknowledged; try again shortly", "存储暂时不可用，请求未被确认，请稍后重试").
		Plainly("the server cannot reach its data just now; try again shortly", "服务器暂时无法读写数据，请稍后重试")
	ErrCatchingUp = Define(Unavailable, "unavailable",
		"the board is being brought up to date; try again shortly", "排行榜正在更新，请稍后重试")
	ErrOverloaded = Define(Unavailable, "unavailable",
		"too many scores are waiting to be stored; try again shortly", "等待保存的成绩过多，请稍后重试")
)
