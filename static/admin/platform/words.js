// Words that several of the platform's pages use.
import { translator } from "../../lib/i18n.js";

export const searching = translator({
  find: { en: "Find a game", zh: "查找游戏" },
  example: { en: "Name or ID", zh: "名称或 ID" },
  more: {
    en: "{count} more. Type to narrow the list.",
    zh: "另有 {count} 个，输入关键字可缩小范围。",
  },
  noMatch: { en: "No game matches.", zh: "没有匹配的游戏。" },
});
