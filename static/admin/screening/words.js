import { translator } from "../../lib/i18n.js";

export const stageName = translator({
  basic: { en: "1. Is it possible?", zh: "1. 基础校验" },
  history: { en: "2. Is it like this player?", zh: "2. 历史对比" },
  behaviour: { en: "3. Was it a person?", zh: "3. 行为分析" },
});
