// Tells the admin, on any page, that a score has begun to wait for review.
import { formatNumber } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { useData } from "../../lib/data.js";
import { html, useEffect, useRef, useState } from "../../lib/ui.js";
import { nameOf } from "../game.js";
import { OF_SERVER } from "../loading.js";
import { Icon } from "../parts.js";
import { isWaiting, screening } from "./client.js";

/** @import { Desk } from "../types.js" */
/** @import { Case } from "./client.js" */

const t = translator({
  held: { en: "{name}’s score of {score} is held.", zh: "{name} 的 {score} 分有待审核。" },
  appealed: { en: "{name} has appealed.", zh: "{name} 提出了申诉。" },
  review: { en: "Review it", zh: "去审核" },
  dismiss: { en: "Dismiss", zh: "关闭提示" },
});

/** @param {Case} score */
const eventOf = ({ id, status }) => `${id} ${status}`;

/** @param {{desk: Desk, reviewing: boolean, onWaiting: (count: number) => void}} props */
export function Notices({ desk, reviewing, onWaiting }) {
  const last = useRef(/** @type {{scores: Case[]} | undefined} */ (undefined));
  const [news, setNews] = useState(/** @type {Case | undefined} */ (undefined));
  const { data } = useData(screening(desk).notices, [], OF_SERVER);

  useEffect(() => {
    if (!data) return;
    const known = (last.current ?? data).scores.map(eventOf);
    const fresh = data.scores.find((score) => isWaiting(score) && !known.includes(eventOf(score)));
    last.current = data;
    onWaiting(data.waiting);
    if (reviewing || data.waiting === 0) setNews(undefined);
    else if (fresh) setNews(fresh);
  }, [data, reviewing]);

  /** @param {Case} score */
  const notice = (score) => html`
    <div class="notice warn">
      <p>
        ${t(score.status === "appealed" ? "appealed" : "held", { name: nameOf(score), score: formatNumber(score.score) })}
      </p>
      <a class="button small" href="#review">${t("review")}</a>
      <button
        type="button"
        class="button quiet small"
        aria-label=${t("dismiss")}
        onClick=${() => setNews(undefined)}
      >
        <${Icon} name="close" />
      </button>
    </div>
  `;
  return html`<div class="news" role="status">${news && notice(news)}</div>`;
}
