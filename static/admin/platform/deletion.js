import { translator } from "../../lib/i18n.js";
import { html } from "../../lib/ui.js";
import { Action } from "../actions.js";
import { addressOf, leaveFor } from "../game.js";
import { Card } from "../parts.js";

/** @import { Desk } from "../types.js" */

const t = translator({
  title: { en: "Delete this game", zh: "删除本游戏" },
  warning: {
    en: "Its boards, history and every score of every round go for good. To keep a copy, export it from Files first.",
    zh: "它的榜单、历史快照和每一轮的全部成绩都将永久删除。如需留底，请先在“导入导出”中导出。",
  },
  start: { en: "Delete…", zh: "删除…" },
  question: { en: "Delete {name}?", zh: "删除 {name}？" },
  answer: { en: "Delete for good", zh: "永久删除" },
  done: { en: "{name} has been deleted.", zh: "已删除 {name}。" },
});

/** @param {{desk: Desk}} props */
export function Deletion({ desk }) {
  const { game_id: word, game_name: name } = desk.game;
  const question = {
    title: t("question", { name }),
    text: t("warning"),
    answer: t("answer"),
    word,
  };

  async function remove() {
    await desk.client.unregister();
    await leaveFor(addressOf(null, "games"), t("done", { name }));
  }

  const button = html`<${Action} desk=${desk} look="danger small" confirm=${question} run=${remove}
    >${t("start")}<//
  >`;
  return html`<${Card} title=${t("title")} hint=${t("warning")} aside=${button} />`;
}
