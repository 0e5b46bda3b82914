import { translator } from "../lib/i18n.js";

export const t = translator({
  board: { en: "Leaderboard", zh: "排行榜" },
  loading: { en: "Loading the leaderboard…", zh: "正在加载排行榜…" },
  failed: { en: "Waiting for the server. Still trying.", zh: "暂时连不上服务器，正在重试。" },
  sandboxed: {
    en: "The server cannot be reached from this frame. Its sandbox may need allow-same-origin.",
    zh: "无法从此框架连接服务器，其 sandbox 属性可能需要加上 allow-same-origin。",
  },
  unknownGame: { en: "There is no game called “{id}”.", zh: "没有名为“{id}”的游戏。" },
  private: {
    en: "This leaderboard is private. To show it here, use a reader’s link that is still valid.",
    zh: "该排行榜不公开。要在此显示，请使用仍然有效的只读链接。",
  },
  notOneOf: {
    en: "In this board’s address, “{name}” must be one of: {choices}.",
    zh: "此榜单网址中的“{name}”必须是以下之一：{choices}。",
  },
  notCount: {
    en: "In this board’s address, “{name}” must be a whole number from 1 to {most}.",
    zh: "此榜单网址中的“{name}”必须是 1 到 {most} 之间的整数。",
  },
  together: {
    en: "In this board’s address, “{name}” cannot be used with “{other}”.",
    zh: "此榜单网址中的“{name}”不能与“{other}”同时使用。",
  },
  empty: { en: "No scores yet.", zh: "还没有成绩。" },
  upcoming: { en: "Starting soon", zh: "比赛即将开始" },
  round: { en: "Round {round}", zh: "第 {round} 轮" },
  players: { en: "{count} players", one: "1 player", zh: "共 {count} 人参赛" },
});
