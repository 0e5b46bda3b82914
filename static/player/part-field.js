// Which round or day a score is for, and what the player has entered so far.
import { api } from "../lib/api.js";
import { useData } from "../lib/data.js";
import { formatPart, openDays } from "../lib/days.js";
import { formatScore } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { namedParts } from "../lib/rules.js";
import { html } from "../lib/ui.js";
import { Field } from "./fields.js";

/** @import { Game, Parts } from "../lib/types.js" */
/** @import { Identity } from "./identity.js" */
/** @import { Submission } from "./submission.js" */

const t = translator({
  round: { en: "Round", zh: "环节" },
  day: { en: "Day", zh: "日期" },
  today: { en: "Today", zh: "今天" },
  yesterday: { en: "Yesterday", zh: "昨天" },
  dayAgain: { en: "Entering a day again replaces it.", zh: "同一天再次提交，会替换原来的成绩。" },
  roundAgain: {
    en: "Entering a round again replaces it.",
    zh: "同一环节再次提交，会替换原来的成绩。",
  },
  replaces: {
    en: "You have {score} for {part}. Entering it again replaces that.",
    zh: "{part}已有成绩 {score}，再次提交会替换它。",
  },
  entered: { en: "Entered so far", zh: "已提交" },
});

/** @param {{game: Game, submission: Submission}} props */
export function PartField({ game, submission }) {
  const control =
    game.parts === "days"
      ? {
          label: t("day"),
          Boxes: DayBoxes,
          game,
          onPick: (/** @type {string} */ day) => submission.type("part", day),
        }
      : { label: t("round"), options: namedParts(game) };
  return html`<${Field} name="part" of=${submission} ...${control} />`;
}

/** @param {{label: string, game: Game, value: string, onPick: (day: string) => void}} props the rest are the date's attributes */
function DayBoxes({ label, game, onPick, ...date }) {
  const days = openDays(game);
  const recent = /** @type {const} */ (["today", "yesterday"]).filter(
    (name) => days[name] >= days.first && days[name] <= days.latest,
  );
  const buttons = recent.map(
    (name) => html`
      <button
        type="button"
        aria-pressed=${date.value === days[name]}
        onClick=${() => onPick(days[name])}
      >
        ${t(name)}
      </button>
    `,
  );
  return html`
    <label for="part">${label}</label>
    <div class="day-boxes">
      <div class="segments">${buttons}</div>
      <input type="date" min=${days.first} max=${days.latest} ...${date} />
    </div>
  `;
}

/**
 * Listing a player's parts reads the log, so it is done when their own total moves, and not at each
 * change to the game.
 * @param {Game} game
 * @param {Identity} identity
 * @param {Submission} submission
 * @returns {Map<string, Parts[string]>}
 */
function useOwnParts({ game_id, round }, { userId, token }, { namesAnother, total }) {
  /** @type {(user_id: string, version: unknown) => Promise<{parts: Parts, asked: string}>} */
  const read = async (user_id) => {
    const reply = await api(`/api/games/${game_id}/parts`, { query: { user_id }, token });
    return { ...reply, asked: user_id };
  };
  const args =
    userId && !namesAnother ? /** @type {[string, unknown]} */ ([userId, [round, total]]) : null;
  const { last } = useData(read, args, { ofGame: false });
  return new Map(last && last.asked === userId ? Object.entries(last.parts) : []);
}

/** @param {{game: Game, identity: Identity, submission: Submission}} props */
export function EnteredParts({ game, identity, submission }) {
  const parts = useOwnParts(game, identity, submission);
  const chosen = submission.fields.part;
  const isDays = game.parts === "days";
  const names = isDays
    ? [...parts.keys()].sort().reverse()
    : namedParts(game).filter((name) => parts.has(name));
  /** @param {string} name */
  const inWords = (name) => ({
    part: formatPart(game, name),
    score: formatScore(game, parts.get(name)?.score),
  });
  const items = names.map((name) => {
    const { part, score } = inWords(name);
    return html`
      <li key=${name}>
        <button
          type="button"
          aria-pressed=${name === chosen}
          onClick=${() => submission.type("part", name)}
        >
          <small>${part}</small> <b>${score}</b>
        </button>
      </li>
    `;
  });
  return html`
    <p class="hint">
      ${parts.has(chosen) ? t("replaces", inWords(chosen)) : t(isDays ? "dayAgain" : "roundAgain")}
    </p>
    ${
      items.length > 0 &&
      html`<ul class="entered" aria-label=${t("entered")}>
        ${items}
      </ul>`
    }
  `;
}
