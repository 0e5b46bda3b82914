// Correcting an attempt in place. It keeps its place in time, so it wins the ties that it would have.
import { formatScore, scoreAsTyped } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { html, useState } from "../lib/ui.js";
import { DialogButton, FormDialog, Objection } from "./dialog.js";
import { FigureFields, readFigures } from "./figures.js";
import { nameOf } from "./game.js";

/** @import { Figure } from "./figures.js" */
/** @import { Attempt, Desk } from "./types.js" */

const t = translator({
  correct: { en: "Correct", zh: "更正" },
  title: { en: "Correct {name}’s {score}", zh: "更正 {name} 的 {score}" },
  answer: { en: "Save the correction", zh: "保存更正" },
  done: { en: "Corrected {name}’s score to {score}.", zh: "已将 {name} 的成绩更正为 {score}。" },
  outranked: {
    en: "Corrected {name}’s score to {score}, but another of their attempts is the one that counts.",
    zh: "已将 {name} 的成绩更正为 {score}，但计入排名的是该选手的另一次成绩。",
  },
});

/** @param {{desk: Desk, attempt: Attempt}} props */
export function CorrectButton(props) {
  return html`<${DialogButton} label=${t("correct")} look="small">
    ${(/** @type {() => void} */ onClose) => html`<${Correction} ...${props} onClose=${onClose} />`}
  <//>`;
}

/** @param {{desk: Desk, attempt: Attempt, onClose: () => void}} props */
function Correction({ desk, attempt, onClose }) {
  const { game, client } = desk;
  const [texts, setTexts] = useState({
    score: scoreAsTyped(game, attempt.score),
    minutes: "",
    time_spent: String(attempt.time_spent ?? ""),
  });
  const wordsFor = (/** @type {number} */ score) => ({
    name: nameOf(attempt),
    score: formatScore(game, score),
  });

  /** @param {Figure} name */
  const bind = (name) => ({
    value: texts[name],
    onValue: (/** @type {string} */ text) => setTexts((latest) => ({ ...latest, [name]: text })),
  });

  async function run() {
    const figures = readFigures(game, (name) => texts[name]);
    if ("field" in figures) throw new Objection(figures.explain());
    const reply = await client.amend(attempt.id, figures);
    const text = t(reply.counts ? "done" : "outranked", wordsFor(reply.score));
    return { text, undo: client.undoOf(reply) };
  }

  const title = t("title", wordsFor(attempt.score));
  return html`
    <${FormDialog} ...${{ desk, title, run, onClose }} answer=${t("answer")}>
      <${FigureFields} game=${game} bind=${bind} />
    <//>
  `;
}
