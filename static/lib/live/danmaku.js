// The `live` capability.
import { entryKey, isNew, metal, nameOf } from "../board.js";
import { useFeed } from "../data.js";
import { formatScore } from "../format.js";
import { translator } from "../i18n.js";
import { classes, html, useEffect, useRef, useState } from "../ui.js";

/** @import { Entry, Game } from "../types.js" */

const t = translator({
  arrival: { en: "takes No. {rank} with {score}", zh: "以 {score} 的成绩冲上第 {rank} 名" },
});

const ANNOUNCED = 20;
/** A lane holds one bullet, and arrivals that find none free pass in silence. */
const LANES = 4;
const FLIGHT_TIME = 9000;

/** Bullet comments for the scores that have just entered the top 20. */
export function Danmaku() {
  const { table } = useFeed();
  return (
    table && html`<${Bullets} game=${table.game} leaders=${table.entries.slice(0, ANNOUNCED)} />`
  );
}

/** @param {{game: Game, leaders: Entry[]}} props */
function Bullets({ game, leaders }) {
  const [lanes, setLanes] = useState(/** @type {(Entry | null)[]} */ (Array(LANES).fill(null)));
  const previous = useRef(leaders);
  useEffect(() => {
    const arrivals = leaders.filter((entry) => isNew(entry) && !includes(previous.current, entry));
    previous.current = leaders;
    // A bullet leaves with its entry, so a name that the organiser hides is gone at once.
    setLanes((flying) => {
      const waiting = [...arrivals];
      return flying.map((entry) =>
        entry && includes(leaders, entry) ? entry : (waiting.shift() ?? null),
      );
    });
  }, [leaders.map(entryKey).join()]);

  /** @param {Entry} landed */
  const land = (landed) => setLanes((all) => all.map((entry) => (entry === landed ? null : entry)));
  const bullets = lanes.map(
    (entry, lane) =>
      entry &&
      html`<${Bullet} key=${entryKey(entry)} ...${{ game, entry, lane }} onLand=${land} />`,
  );
  return html`<div class="danmaku" aria-hidden="true">${bullets}</div>`;
}

/** @param {{game: Game, entry: Entry, lane: number, onLand: (entry: Entry) => void}} props */
function Bullet({ game, entry, lane, onLand }) {
  // A timer, because no animation ends where the viewer has asked for less motion.
  useEffect(() => {
    const timer = setTimeout(onLand, FLIGHT_TIME, entry);
    return () => clearTimeout(timer);
  }, []);
  return html`
    <p
      class=${classes("bullet", metal(entry.rank))}
      style=${{ "--lane": lane, "--flight": `${FLIGHT_TIME}ms` }}
    >
      <bdi>${nameOf(entry)}</bdi>
      ${t("arrival", { rank: entry.rank, score: formatScore(game, entry.score) })}
    </p>
  `;
}

/**
 * @param {Entry[]} entries
 * @param {Entry} entry
 */
function includes(entries, entry) {
  return entries.some((other) => entryKey(other) === entryKey(entry));
}
