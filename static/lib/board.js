import { formatDuration, formatScore, formatSubmitted } from "./format.js";
import { translator } from "./i18n.js";
import { scoreLabel } from "./rules.js";
import { can, now, openedAt } from "./server.js";
import { useRedrawIn } from "./status.js";
import { classes, html, useEffect, useLayoutEffect, useRef, useState } from "./ui.js";

/** @import { Entry, Game } from "./types.js" */

const t = translator({
  board: { en: "Leaderboard", zh: "排行榜" },
  rank: { en: "Rank", zh: "排名" },
  name: { en: "Name", zh: "姓名" },
  time: { en: "Time", zh: "用时" },
  submitted: { en: "Submitted", zh: "提交时间" },
  up: { en: "Up {count}", zh: "上升 {count} 名" },
  down: { en: "Down {count}", zh: "下降 {count} 名" },
});

const ENTRANCE_TIME = 1500;
const ARROW_TIME = 8000;
/** An entry counts as new for longer than the slowest poll, so that every page sees it so. */
const NEW_FOR = 20_000;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * The class that colours one of the first three places.
 * @param {number} rank
 * @returns {string | undefined}
 */
export function metal(rank) {
  return ["gold", "silver", "bronze"][rank - 1];
}

/**
 * A game's server may send scores without names.
 * @param {{user_id: string, name?: string}} player
 */
export function nameOf({ name, user_id }) {
  return name || user_id;
}

/**
 * Identifies a score on the board, whatever its rank. A player's better score is another one.
 * @param {Entry} entry
 */
export function entryKey({ user_id, submitted_at }) {
  return `${user_id} ${submitted_at}`;
}

/** @param {Entry} entry */
export function isNew({ submitted_at }) {
  return Date.parse(submitted_at) >= Math.max(openedAt, now() - NEW_FOR);
}

/**
 * The ranked rows. Give each page of a board its own `key`: it then fades in afresh, and its ranks
 * are not compared with another page's.
 * @param {object} props
 * @param {Entry[]} props.entries
 * @param {Game} props.game
 * @param {string} [props.ownId]
 * @param {(entry: Entry) => unknown} [props.detail] what to add after a name
 * @param {(entry: Entry) => void} [props.onPick] makes each row a button
 */
export function BoardTable({ entries, game, ownId, detail, onPick }) {
  const moveOf = useMoves(entries);
  // Browsers replay the animation of a row that changes place, so the fade-in has to be ended.
  const [settled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setSettled, ENTRANCE_TIME, true);
    return () => clearTimeout(timer);
  }, []);

  const rows = entries.map(
    (entry, index) => html`
      <${Row}
        key=${entryKey(entry)}
        ...${{ entry, game, index, detail, onPick }}
        move=${can("live") ? moveOf(entry) : 0}
        marks=${classes(isNew(entry) && "flash", entry.user_id === ownId && "mine")}
      />
    `,
  );
  const isUntimed = entries.every(({ time_spent }) => !time_spent);
  const timeLengths = entries.map(({ time_spent }) => formatDuration(time_spent).length);
  return html`
    <table
      class=${classes("board", settled && "settled", isUntimed && "untimed")}
      style=${{ "--longest-time": Math.max(0, ...timeLengths) }}
      aria-label=${t("board")}
    >
      <thead>
        <tr>
          <th class="rank"><span>${t("rank")}</span></th>
          <th class="who"><span>${t("name")}</span></th>
          <th class="score"><span>${scoreLabel(game)}</span></th>
          <th class="time"><span>${t("time")}</span></th>
          <th class="when"><span>${t("submitted")}</span></th>
        </tr>
      </thead>
      <tbody>
        ${rows}
      </tbody>
    </table>
  `;
}

/**
 * @param {{entry: Entry, index: number, move: number, marks: string}
 *   & Pick<Parameters<typeof BoardTable>[0], "game" | "detail" | "onPick">} props
 */
function Row({ entry, game, index, move, marks, detail, onPick }) {
  const { rank, department } = entry;
  const name = nameOf(entry);
  return html`
    <tr ref=${useSlide(index)} class=${classes(metal(rank), marks)} style=${{ "--row": index }}>
      <td class="rank">
        ${metal(rank) ? html`<span class="medal">${rank}</span>` : rank}
        ${move !== 0 && html`<${Arrow} key=${rank} move=${move} />`}
      </td>
      <td class="who">
        ${onPick ? html`<button type="button" class="name" title=${name} onClick=${() => onPick(entry)}>${name}</button>` : html`<span class="name" title=${name}>${name}</span>`}
        ${department && html`<span class="department" title=${department}>${department}</span>`}
        ${detail?.(entry)}
      </td>
      <td class="score">${formatScore(game, entry.score)}</td>
      <td class="time">${formatDuration(entry.time_spent)}</td>
      <td class="when">${formatSubmitted(entry.submitted_at)}</td>
    </tr>
  `;
}

/** @param {{move: number}} props places gained, or lost if negative */
function Arrow({ move }) {
  const direction = move > 0 ? "up" : "down";
  const label = t(direction, { count: Math.abs(move) });
  return html`<span class="arrow ${direction}" role="img" aria-label=${label} title=${label} />`;
}

/**
 * Tells how many places each entry has gained in the last few seconds.
 * @param {Entry[]} entries
 * @returns {(entry: Entry) => number}
 */
function useMoves(entries) {
  const known = useRef(
    /** @type {Map<string, {rank: number, move: number, at: number}>} */ (new Map()),
  );
  const time = Date.now();
  known.current = new Map(
    entries.map(({ user_id, rank }) => {
      const before = known.current.get(user_id) ?? { rank, move: 0, at: 0 };
      return [
        user_id,
        before.rank === rank ? before : { rank, move: before.rank - rank, at: time },
      ];
    }),
  );

  const endings = Array.from(known.current.values(), ({ at }) => at + ARROW_TIME - time);
  useRedrawIn(Math.min(ARROW_TIME, ...endings.filter((left) => left > 0)));

  return ({ user_id }) => {
    const latest = known.current.get(user_id);
    return latest && time - latest.at < ARROW_TIME ? latest.move : 0;
  };
}

/**
 * A ref for a row, which glides from its old place when its index changes.
 * @param {number} index
 */
function useSlide(index) {
  const row = useRef(/** @type {HTMLElement | null} */ (null));
  const previous = useRef(index);
  useLayoutEffect(() => {
    const distance = previous.current - index;
    previous.current = index;
    if (distance === 0 || reducedMotion.matches) return;
    const translate = [`0 ${distance * 110}%`, "0 0"];
    row.current?.animate({ translate }, { duration: 450, easing: "ease-out" });
  }, [index]);
  return row;
}
