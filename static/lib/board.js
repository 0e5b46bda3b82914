import { formatDuration, formatScore, formatSubmitted } from "./format.js";
import { translator } from "./i18n.js";
import { PartCells, PartHeadings, PartList } from "./parts.js";
import { scoreLabel } from "./rules.js";
import { can, now, openedAt } from "./server.js";
import { useRedrawIn } from "./status.js";
import { classes, html, useEffect, useLayoutEffect, useRef, useState } from "./ui.js";

/** @import { Columns } from "./parts.js" */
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
/** An employee number is shown whole, and a generated id by its end. */
const LONGEST_ID = 12;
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
 * A player's department and team.
 * @param {{department?: string, team?: string}} player
 */
export function groupsOf({ department, team }) {
  return [department, team].filter(Boolean).join(" · ");
}

/**
 * What tells each row from the others: the player's groups, and their id if a namesake has those too.
 * @param {Entry[]} entries
 */
function captionsOf(entries) {
  const looks = entries.map((entry) => `${nameOf(entry)}\n${groupsOf(entry)}`);
  return entries.map((entry, index) => {
    const isUnique = looks.indexOf(looks[index]) === looks.lastIndexOf(looks[index]);
    if (isUnique) return groupsOf(entry);
    const id = entry.user_id.length > LONGEST_ID ? entry.user_id.slice(-6) : entry.user_id;
    return `#${id} ${groupsOf(entry)}`.trim();
  });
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
 * @param {Columns} [props.columns] the parts that have a column. Without it, each row lists its own.
 * @param {(entry: Entry) => unknown} [props.detail] what to add after a name
 * @param {(entry: Entry) => void} [props.onPick] makes each row a button
 */
export function BoardTable({ entries, game, ownId, columns, detail, onPick }) {
  const moveOf = useMoves(entries);
  // Browsers replay the animation of a row that changes place, so the fade-in has to be ended.
  const [settled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setSettled, ENTRANCE_TIME, true);
    return () => clearTimeout(timer);
  }, []);

  const captions = captionsOf(entries);
  const rows = entries.map(
    (entry, index) => html`
      <${Row}
        key=${entryKey(entry)}
        ...${{ entry, game, index, columns, detail, onPick }}
        caption=${captions[index]}
        move=${can("live") ? moveOf(entry) : 0}
        marks=${classes(isNew(entry) && "flash", entry.user_id === ownId && "mine")}
      />
    `,
  );
  const isUntimed = entries.every(({ time_spent }) => !time_spent);
  const timeLengths = entries.map(({ time_spent }) => formatDuration(time_spent).length);
  const totalLengths = entries.map(({ score }) => formatScore(game, score).length);
  const widths = {
    "--longest-time": Math.max(0, ...timeLengths),
    "--longest-total": Math.max(0, ...totalLengths),
    "--part-width": columns?.width,
    "--part-scale": columns?.scale,
  };
  return html`
    <table
      class=${classes("board", settled && "settled", isUntimed && "untimed", columns && "in-parts")}
      style=${widths}
      aria-label=${t("board")}
    >
      <thead>
        <tr>
          <th class="rank"><span>${t("rank")}</span></th>
          <th class="who"><span>${t("name")}</span></th>
          ${columns && html`<${PartHeadings} columns=${columns} />`}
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
 * @param {{entry: Entry, index: number, move: number, marks: string, caption: string}
 *   & Pick<Parameters<typeof BoardTable>[0], "game" | "columns" | "detail" | "onPick">} props
 */
function Row({ entry, game, index, move, marks, caption, columns, detail, onPick }) {
  const { rank } = entry;
  const name = nameOf(entry);
  return html`
    <tr ref=${useSlide(index)} class=${classes(metal(rank), marks)} style=${{ "--row": index }}>
      <td class="rank">
        ${metal(rank) ? html`<span class="medal">${rank}</span>` : rank}
        ${move !== 0 && html`<${Arrow} key=${rank} move=${move} />`}
      </td>
      <td class="who">
        ${onPick ? html`<button type="button" class="name" title=${name} onClick=${() => onPick(entry)}>${name}</button>` : html`<span class="name" title=${name}>${name}</span>`}
        ${caption && html`<span class="department" title=${caption}>${caption}</span>`}
        ${detail?.(entry)}
      </td>
      ${columns && html`<${PartCells} ...${{ game, entry, columns }} />`}
      <td class="score">${formatScore(game, entry.score)}</td>
      <td class="time">${formatDuration(entry.time_spent)}</td>
      <td class="when">${formatSubmitted(entry.submitted_at)}</td>
      ${!columns && entry.parts && html`<td class="parts"><${PartList} game=${game} entry=${entry} /></td>`}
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
