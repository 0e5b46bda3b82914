// Words that several of the platform's pages use.
import { translator } from "../../lib/i18n.js";

const NAMES = {
  daily: { en: "Daily", zh: "日榜" },
  weekly: { en: "Weekly", zh: "周榜" },
  monthly: { en: "Monthly", zh: "月榜" },
  alltime: { en: "All time", zh: "总榜" },
};

export const DIMENSIONS = /** @type {(keyof typeof NAMES)[]} */ (Object.keys(NAMES));

export const dimensionName = /** @type {(dimension: string) => string} */ (translator(NAMES));

export const searching = translator({
  find: { en: "Find a game", zh: "查找游戏" },
  example: { en: "Any part of a name or ID", zh: "名称或 ID 中的任意字" },
  noMatch: { en: "No game matches.", zh: "没有匹配的游戏。" },
});
