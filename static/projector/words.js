import { translator } from "../lib/i18n.js";

export const t = translator({
  loading: { en: "Loading the leaderboard…", zh: "正在加载排行榜…" },
  failed: { en: "Waiting for the server. Still trying.", zh: "暂时连不上服务器，正在重试。" },
  unknownGame: { en: "There is no game called “{id}”.", zh: "没有名为“{id}”的游戏。" },
  empty: { en: "The top spot is waiting.", zh: "榜首虚位以待" },
  upcoming: { en: "Starting soon", zh: "比赛即将开始" },
  scanToJoin: { en: "Scan to join", zh: "扫码参赛" },
  scanToFollow: { en: "Scan for your rank", zh: "扫码查排名" },
  players: { en: "{count} players", one: "1 player", zh: "共 {count} 人参赛" },
  page: { en: "Page {page} of {pages}", zh: "第 {page} / {pages} 页" },
  rounds: { en: "Rounds {first}–{last} of {total}", zh: "第 {first}–{last} 环节，共 {total} 个" },
  members: { en: "{count} players", one: "1 player", zh: "{count} 人" },
  fullScreen: { en: "Full screen", zh: "全屏" },
  podium: { en: "Podium", zh: "领奖台" },
  result: { en: "{score} pts", zh: "{score} 分" },
});
