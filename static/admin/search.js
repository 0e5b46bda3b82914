// Lists of attempts and of players, which may be longer than one reply.
import { translator } from "../lib/i18n.js";
import { html, useEffect, useState } from "../lib/ui.js";
import { ShowMore } from "./parts.js";

/** @import { Attempt, Desk, Player } from "./types.js" */

const t = translator({
  rest: { en: "Showing {shown}. There are more.", zh: "已显示 {shown} 条，还有更多。" },
});

const LONGEST_REPLY = 1000;
const TYPING_PAUSE = 250;

/**
 * The text as it was when the typing last paused. A search for one letter may read the whole round.
 * @param {string} typed
 */
export function useAfterPause(typed) {
  const [text, setText] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(setText, TYPING_PAUSE, typed);
    return () => clearTimeout(timer);
  }, [typed]);
  return text;
}

/** @param {Attempt & {current_name?: string}} attempt */
export function underPresentName(attempt) {
  return { ...attempt, name: attempt.current_name ?? attempt.name };
}

/**
 * The latest attempts that a filter finds: one player's oldest first, and others newest first.
 * @param {Desk} desk
 * @param {{user_id?: string, q?: string | null, without_link?: boolean}} filter
 * @param {number} count
 */
export async function attemptsMatching({ client }, filter, count) {
  /** @type {Attempt[]} */
  let found = [];
  /** @type {number | undefined} */
  let before;
  do {
    const limit = Math.min(count - found.length, LONGEST_REPLY);
    const { scores, next } = await client.attempts({ ...filter, limit, before });
    found = filter.user_id ? [...scores, ...found] : [...found, ...scores];
    before = next;
  } while (before && found.length < count);
  return { scores: found.map(underPresentName), more: Boolean(before) };
}

/**
 * @param {Desk} desk
 * @param {string} q
 * @param {number} count
 */
export async function playersMatching({ client }, q, count) {
  /** @type {Player[]} */
  const players = [];
  let more = true;
  while (more && players.length < count) {
    const top = Math.min(count - players.length, LONGEST_REPLY);
    const page = await client.players({ q, top, offset: players.length });
    players.push(...page.players);
    more = page.more;
  }
  return { players, more };
}

/** @param {{shown: number, onClick: () => void}} props */
export function Rest({ shown, onClick }) {
  return html`
    <div class="cluster spread">
      <span class="hint">${t("rest", { shown })}</span>
      <${ShowMore} onClick=${onClick} />
    </div>
  `;
}
