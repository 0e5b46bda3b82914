// The review queue: a list of scores, and the one that is being judged.
import { formatMoment, formatScore } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { html, useLayoutEffect, useRef, useState } from "../../lib/ui.js";
import { useScoreFormats } from "../formats.js";
import { addressOfCase, nameOf } from "../game.js";
import { Loaded, OF_SERVER, useLoad } from "../loading.js";
import { Pager } from "../pager.js";
import { Card } from "../parts.js";
import { CaseFile, StatusBadge } from "./case.js";
import { screening } from "./client.js";
import { SetAside, Statistics } from "./statistics.js";

/** @import { Desk } from "../types.js" */
/** @import { Case, Cases } from "./client.js" */

const t = translator({
  title: { en: "Scores", zh: "成绩" },
  waiting: { en: "Waiting", zh: "待审核" },
  rejected: { en: "Rejected", zh: "未通过" },
  nonewaiting: {
    en: "Nothing is waiting. Held scores and appeals come here.",
    zh: "没有待审核的成绩。可疑成绩和申诉会出现在这里。",
  },
  nonerejected: { en: "No score has been rejected.", zh: "没有未通过的成绩。" },
});

const LISTS = /** @type {const} */ (["waiting", "rejected"]);
const PAGE_SIZE = 7;

/** @typedef {(typeof LISTS)[number]} List */

/** @param {{desk: Desk}} props */
export function Review({ desk }) {
  const notes = useRef(new Map()).current;
  // The queue starts afresh at each visit, so that it cannot open a case from the list of the last one.
  return html`
    <div class="stack">
      ${desk.active && html`<${Queue} desk=${desk} notes=${notes} />`}
      <${Statistics} desk=${desk} />
      ${desk.may("administer") && html`<${SetAside} desk=${desk} />`}
    </div>
  `;
}

/**
 * The open case is the one in the address. It stays put as the list changes, so that a verdict cannot land
 * on another.
 * @returns {[string, (id: string) => void]} its id, which is empty for none, and a way to open another
 */
function useOpenCase() {
  const [, redraw] = useState({});
  const [page, id = ""] = location.hash.split("/");

  /** @param {string} next */
  function open(next) {
    if (!location.hash.startsWith("#review")) return; // The organiser has just left.
    history.replaceState(null, "", addressOfCase(next));
    redraw({});
  }

  return [page === "#review" ? id : "", open];
}

/** @param {{desk: Desk, notes: Map<string, string>}} props */
function Queue({ desk, notes }) {
  const [{ list, offset }, show] = useState({ list: /** @type {List} */ ("waiting"), offset: 0 });
  const [openId, open] = useOpenCase();

  /**
   * @param {List} list
   * @param {number} offset
   */
  async function load(list, offset) {
    const status = list === "rejected" ? list : null;
    return { ...(await screening(desk).cases({ status, offset, top: PAGE_SIZE })), list };
  }
  const found = useLoad(desk, load, [list, offset], OF_SERVER);
  const scores = found.shown?.list === list ? found.shown.scores : undefined;
  const rulesOf = useScoreFormats(desk, scores?.map(({ game_id }) => game_id) ?? []);

  useLayoutEffect(() => {
    if (!openId && scores?.length) open(scores[0].id);
    if (scores?.length === 0 && offset > 0) show({ list, offset: 0 });
  }, [scores, openId]);

  /** @param {List} name */
  function tab(name) {
    function choose() {
      show({ list: name, offset: 0 });
      open("");
    }
    return html`<button type="button" aria-pressed=${name === list} onClick=${choose}>
      ${t(name)}
    </button>`;
  }

  /** @param {Case} score */
  const line = (score) => html`
    <button
      key=${score.id}
      type="button"
      aria-pressed=${score.id === openId}
      onClick=${() => open(score.id)}
    >
      <bdi>${nameOf(score)}</bdi><b>${formatScore(rulesOf(score.game_id), score.score)}</b>
      <span class="hint">${score.game_id} · ${formatMoment(score.submitted_at)}</span>
      <${StatusBadge} status=${score.status} />
    </button>
  `;

  /** @param {Cases} cases */
  const draw = ({ scores, total }) => html`
    ${total === 0 ? html`<p class="empty">${t(`none${list}`)}</p>` : html`<div class="cases">${scores.map(line)}</div>`}
    <${Pager}
      offset=${offset}
      total=${total}
      size=${PAGE_SIZE}
      turnTo=${(/** @type {number} */ offset) => show({ list, offset })}
    />
  `;

  const listed = scores?.find(({ id }) => id === openId);
  const next = scores?.find(({ id }) => id !== openId);
  return html`
    <div class="columns review">
      <${Card} title=${t("title")} aside=${html`<div class="toggle">${LISTS.map(tab)}</div>`}>
        <${Loaded} reading=${found}>${draw}<//>
      <//>
      ${openId && html`<${CaseFile} key=${openId} id=${openId} ...${{ desk, listed, notes }} onNext=${next && (() => open(next.id))} />`}
    </div>
  `;
}
