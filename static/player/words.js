import { translator } from "../lib/i18n.js";

export const t = translator({
  loading: { en: "Loading the leaderboard…", zh: "正在加载排行榜…" },
  failed: { en: "The leaderboard could not be loaded.", zh: "排行榜加载失败。" },
  cancel: { en: "Cancel", zh: "取消" },
  retry: { en: "Try again", zh: "重试" },

  upcoming: {
    en: "The contest has not opened yet. The form will appear here when it does.",
    zh: "比赛尚未开始，开始后即可在这里提交成绩。",
  },
  closed: {
    en: "The contest has closed. Thank you for playing!",
    zh: "比赛已结束，感谢参与！",
  },
  scoreKept: {
    en: "The score that you typed is kept in this tab until you sign in again.",
    zh: "你填写的成绩已保留在此标签页，重新登录后即可提交。",
  },
  readerOnly: {
    en: "Your link lets you see this leaderboard, but not enter a score.",
    zh: "你的链接只能查看该排行榜，不能提交成绩。",
  },
  organiserOnly: {
    en: "The organiser enters the scores in this contest.",
    zh: "本场比赛的成绩由组织者录入。",
  },
  rosterOnly: {
    en: "To enter a score, open the personal link that the organiser sent you.",
    zh: "请打开组织者发给你的专属链接来提交成绩。",
  },
  rosterOrStaff: {
    en: "Only people on the roster may enter a score. Sign in, or open your personal link.",
    zh: "仅名单上的人可以提交成绩。请登录，或打开你的专属链接。",
  },
  accountsOnly: {
    en: "This game takes scores from signed-in players only, and nobody can sign up here.",
    zh: "这个游戏只接受已登录玩家的成绩，而本站未开放注册。",
  },
  badInvitation: {
    en: "This personal link is not valid. It may have been replaced: ask the organiser for the new one.",
    zh: "这个专属链接无效，可能已被更换，请向组织者索取新的链接。",
  },
  frozen: {
    en: "The board is frozen. New scores count, but stay secret until the organiser reveals them.",
    zh: "已封榜：新成绩照常计入，待组织者揭晓后才会显示。",
  },

  enterScore: { en: "Enter your score", zh: "提交成绩" },
  findRank: { en: "Find my rank", zh: "查询我的排名" },
  attempts: {
    en: "Up to {count} attempts each",
    one: "One attempt each",
    zh: "每人最多提交 {count} 次",
  },
  name: { en: "Name", zh: "姓名" },
  department: { en: "Department", zh: "部门" },
  choose: { en: "Choose…", zh: "请选择" },
  optional: { en: "Optional", zh: "选填" },
  score: { en: "Score", zh: "分数" },
  employeeNumber: { en: "Employee number", zh: "工号" },
  minutes: { en: "{of} (minutes)", zh: "{of}（分）" },
  seconds: { en: "{of} (seconds)", zh: "{of}（秒）" },
  optionalTime: { en: "Time (optional)", zh: "用时（选填）" },
  minutesUnit: { en: "min", zh: "分" },
  secondsUnit: { en: "s", zh: "秒" },
  decimals: {
    en: "Up to {count} decimal places",
    one: "Halves and tenths are allowed",
    zh: "最多 {count} 位小数",
  },
  submit: { en: "Submit", zh: "提交" },
  sending: { en: "Sending…", zh: "提交中…" },
  needName: { en: "Enter your name.", zh: "请填写姓名。" },
  needDepartment: { en: "Choose your department.", zh: "请选择部门。" },
  needEarlierDay: {
    en: "The contest ends before that day. Choose an earlier one.",
    zh: "这一天已不在比赛期间，请选择更早的日期。",
  },
  needScore: { en: "Enter your score as a number.", zh: "请用数字填写分数。" },
  needTime: {
    en: "Enter a time such as 95 s, or 1 min 35 s.",
    zh: "请填写用时，如 95 秒或 1 分 35 秒。",
  },
  needPart: { en: "Choose what this score is for.", zh: "请选择成绩对应的环节或日期。" },
  wrongNumber: {
    en: "Nobody was found with this name and number. Check both, or open your personal link.",
    zh: "找不到姓名和工号都相符的人。请核对，或打开你的专属链接。",
  },
  detailsChanged: {
    en: "Your details may have changed. Check your name and department, and submit again.",
    zh: "你的信息可能已有变动，请核对姓名和部门后重新提交。",
  },
  safeToRetry: {
    en: "Sending it again is safe: it will count only once.",
    zh: "可以放心重试，成绩只会计入一次。",
  },

  myRank: { en: "My rank", zh: "我的排名" },
  outOf: { en: "of {total}", zh: "共 {total} 人" },
  aheadOf: { en: "Ahead of", zh: "超过选手" },
  inDepartment: { en: "In department", zh: "部门内排名" },
  timeSpent: { en: "Time", zh: "用时" },
  unranked: { en: "No score on the board yet.", zh: "榜上还没有你的成绩。" },
  unrankedPast: { en: "You have no score on this board.", zh: "此榜上没有你的成绩。" },
  unrankedFrozen: {
    en: "The board is frozen, so a new score has no rank yet.",
    zh: "封榜期间，新成绩暂不显示排名。",
  },
  showMe: { en: "Show on the board", zh: "在榜单中查看" },
  notMe: { en: "Not me", zh: "不是我" },
  losesLink: {
    en: "This browser will forget your personal link. To play again, you will need the message that it came in.",
    zh: "浏览器将不再记住你的专属链接。要继续参赛，需从原来的消息中重新打开它。",
  },
  forgetLink: { en: "Forget the link", zh: "清除链接" },

  board: { en: "Leaderboard", zh: "排行榜" },
  filter: { en: "Filter the board", zh: "筛选榜单" },
  everyone: { en: "All departments", zh: "全部部门" },
  empty: { en: "No scores yet. The top spot is waiting.", zh: "还没有成绩，榜首虚位以待。" },
  emptyPeriod: { en: "Nobody was ranked in this period.", zh: "这一期没有人上榜。" },
  emptyRound: { en: "Nobody was ranked in this round.", zh: "这一轮没有人上榜。" },
  emptyDepartment: { en: "No scores in this department yet.", zh: "这个部门还没有成绩。" },
  emptyTeam: { en: "No scores in this team yet.", zh: "这支队伍还没有成绩。" },
  showEveryone: { en: "Show everyone", zh: "查看全部" },
  pages: { en: "Pages of the board", zh: "榜单翻页" },
  groupPages: { en: "Pages of the groups", zh: "团体排名翻页" },
  groupRange: { en: "{first}–{last} of {total}", zh: "第 {first}–{last} 个，共 {total} 个" },
  previous: { en: "Previous", zh: "上一页" },
  next: { en: "Next", zh: "下一页" },
  range: { en: "{first}–{last} of {total}", zh: "第 {first}–{last} 名，共 {total} 人" },

  statistics: { en: "Statistics", zh: "全场统计" },
  participants: { en: "Players", zh: "参赛人数" },
  average: { en: "Average", zh: "平均分" },
  median: { en: "Median", zh: "中位数" },
  highest: { en: "Highest", zh: "最高分" },
  lowest: { en: "Lowest", zh: "最低分" },
});
