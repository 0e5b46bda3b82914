// Words that several of the platform's pages use.
import { translator } from "../../lib/i18n.js";

export const searching = translator({
  find: { en: "Find a game", zh: "查找游戏" },
  example: { en: "Name or ID", zh: "名称或 ID" },
  noMatch: { en: "No game matches.", zh: "没有匹配的游戏。" },
});
