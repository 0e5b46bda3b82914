// Tells the admin, on any page, that a score has begun to wait for review.
import { formatScore } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { useData } from "../../lib/data.js";
import { html, useLayoutEffect, useState } from "../../lib/ui.js";
import { useScoreFormats } from "../formats.js";
import { addressOfCase, nameOf } from "../game.js";
import { Icon } from "../parts.js";
import { screening } from "./client.js";

/** @import { Desk } from "../types.js" */
/** @import { Case } from "./client.js" */

const t = translator({
  held: { en: "{name}’s score of {score} is held.", zh: "{name} 的成绩 {score} 有待审核。" },
  appealed: { en: "{name} has appealed.", zh: "{name} 提出了申诉。" },
  review: { en: "Review it", zh: "去审核" },
  dismiss: { en: "Dismiss", zh: "关闭提示" },
});

/** No stream tells of every game, and a notice is due within two seconds. */
const POLLING = { ofGame: false, every: 1000 };

/** @param {Case} score */
const eventOf = ({ id, status }) => `${id} ${status}`;

/** @param {{desk: Desk, reviewing: boolean, onWaiting: (count: number) => void}} props */
export function Notices({ desk, reviewing, onWaiting }) {
  const { data } = useData(screening(desk).cases, [{ top: 20 }], POLLING);
  // What the admin needs no notice of: it was waiting when the console opened, or has been seen since.
  const [known, setKnown] = useState(/** @type {string[] | undefined} */ (undefined));
  const dismiss = () => setKnown(data?.scores.map(eventOf));

  useLayoutEffect(() => {
    if (!data) return;
    onWaiting(data.total);
    if (reviewing || !known) dismiss();
  }, [data, reviewing]);

  const newest = data?.scores[0];
  const rulesOf = useScoreFormats(desk, newest ? [newest.game_id] : []);
  const isNews = newest && known && !reviewing && !known.includes(eventOf(newest));

  /** @param {Case} score */
  const notice = (score) => html`
    <div class="notice warn">
      <p>
        ${t(score.status === "appealed" ? "appealed" : "held", { name: nameOf(score), score: formatScore(rulesOf(score.game_id), score.score) })}
      </p>
      <a class="button small" href=${addressOfCase(score.id)}>${t("review")}</a>
      <button
        type="button"
        class="button quiet small"
        aria-label=${t("dismiss")}
        onClick=${dismiss}
      >
        <${Icon} name="close" />
      </button>
    </div>
  `;
  return html`<div class="news" role="status">${isNews && notice(newest)}</div>`;
}
