// Correcting an attempt in place. It keeps its place in time, so it wins the ties that it would have.
import { formatScore, scoreAsTyped } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { html, useState } from "../lib/ui.js";
import { isConflict } from "./conflicts.js";
import { FormDialog, Objection } from "./dialog.js";
import { FigureFields, readFigures } from "./figures.js";
import { nameOf } from "./game.js";
import { attemptsMatching } from "./search.js";

/** @import { Figure } from "./figures.js" */
/** @import { Attempt, Desk } from "./types.js" */

const t = translator({
  title: { en: "Correct {name}’s {score}", zh: "更正 {name} 的 {score}" },
  answer: { en: "Save the correction", zh: "保存更正" },
  done: { en: "Corrected {name}’s score to {score}.", zh: "已将 {name} 的成绩更正为 {score}。" },
  outranked: {
    en: "Corrected {name}’s score to {score}, but another of their attempts is the one that counts.",
    zh: "已将 {name} 的成绩更正为 {score}，但计入排名的是该选手的另一次成绩。",
  },
});

/**
 * It shows the attempt as it was when it opened, and the server refuses the correction if that has
 * changed. Only then does it move on to the present figures, and it keeps what was typed.
 * @param {{desk: Desk, opened: Attempt, onClose: () => void}} props
 */
export function Correction({ desk, opened, onClose }) {
  const { game, client } = desk;
  const [attempt, setAttempt] = useState(opened);
  const [typed, setTyped] = useState(/** @type {Partial<Record<Figure, string>>} */ ({}));
  const texts = {
    score: scoreAsTyped(game, attempt.score),
    minutes: "",
    time_spent: String(attempt.time_spent ?? ""),
    ...typed,
  };
  const wordsFor = (/** @type {number} */ score) => ({
    name: nameOf(attempt),
    score: formatScore(game, score),
  });

  /** @param {Figure} name */
  const bind = (name) => ({
    value: texts[name],
    onValue: (/** @type {string} */ text) => setTyped((latest) => ({ ...latest, [name]: text })),
  });

  async function catchUp() {
    const { scores } = await attemptsMatching(desk, { user_id: attempt.user_id }, Infinity);
    setAttempt(scores.find(({ id }) => id === attempt.id) ?? attempt);
  }

  async function run() {
    const figures = readFigures(game, (name) => texts[name]);
    if ("field" in figures) throw new Objection(figures.explain());
    const reply = await client.amend(attempt, figures).catch(async (error) => {
      if (isConflict(error)) await catchUp();
      throw error;
    });
    const text = t(reply.counts ? "done" : "outranked", wordsFor(reply.score));
    return { text, undo: desk.may("organise") ? client.undoOf(reply) : undefined };
  }

  const title = t("title", wordsFor(attempt.score));
  return html`
    <${FormDialog} ...${{ desk, title, run, onClose }} answer=${t("answer")}>
      <${FigureFields} game=${game} bind=${bind} />
    <//>
  `;
}
