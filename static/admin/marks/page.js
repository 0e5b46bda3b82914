// The scorekeeper's page, for a game whose parts have names.
import { translator } from "../../lib/i18n.js";
import { namedParts, requiresTime } from "../../lib/rules.js";
import { classes, html, useEffect, useLayoutEffect, useMemo, useState } from "../../lib/ui.js";
import { Field } from "../form.js";
import { fullName } from "../game.js";
import { Loaded, useLoad } from "../loading.js";
import { Pager } from "../pager.js";
import { Card } from "../parts.js";
import { playersMatching, Rest, useAfterPause } from "../search.js";
import { Drafts } from "./drafts.js";
import { Grid } from "./grid.js";
import { NameButtons } from "./names.js";

/** @import { Desk, Player } from "../types.js" */
/** @import { Draft } from "./drafts.js" */

const t = translator({
  title: { en: "Marks", zh: "记分表" },
  hint: {
    en: "Type a mark and press Enter. The arrow keys move, and Esc puts a mark back. Each is saved as you leave it.",
    zh: "输入成绩后按回车。方向键移动，Esc 放弃修改。离开单元格即自动保存。",
  },
  frozen: {
    en: "The board is frozen. Marks are saved, and only you see them.",
    zh: "已封榜。成绩照常保存，但只有你能看到。",
  },
  timed: {
    en: "This contest asks for a time with each score, so new marks go in Corrections. You can change those here.",
    zh: "本比赛要求每条成绩都带用时，请在“更正”中录入新成绩，之后可在这里修改。",
  },
  find: { en: "Find a row", zh: "查找" },
  nobody: {
    en: "Nobody is here yet. Add the tables or players, or upload a roster in Set-up.",
    zh: "还没有参赛者。请添加各桌或选手，或在“设置”中上传名单。",
  },
  askOrganiser: {
    en: "Nobody is here yet. Ask the organiser to add the tables or players.",
    zh: "还没有参赛者，请让组织者添加各桌或选手。",
  },
  noMatch: { en: "No name contains “{query}”.", zh: "没有名称包含“{query}”。" },
  saved: { en: "Every mark is saved", zh: "所有成绩均已保存" },
  typing: { en: "Press Enter to save", zh: "按回车保存" },
  saving: { en: "Saving…", zh: "正在保存…" },
  waiting: {
    en: "{count} marks are not saved yet, as the server does not answer. Keep this page open: it goes on trying.",
    one: "1 mark is not saved yet, as the server does not answer. Keep this page open: it goes on trying.",
    zh: "服务器没有响应，{count} 个成绩尚未保存。请不要关闭本页，它会自动重试。",
  },
  refused: { en: "Not saved: {who}, {part}.", zh: "未保存：{who}，{part}。" },
  kept: {
    en: "{count} marks were typed in this browser earlier, and are not saved.",
    one: "1 mark was typed in this browser earlier, and is not saved.",
    zh: "之前在本浏览器中录入的 {count} 个成绩尚未保存。",
  },
  saveKept: { en: "Save now", zh: "立即保存" },
  discardKept: { en: "Discard", zh: "放弃" },
  discard: { en: "Discard mine", zh: "放弃我的修改" },
});

const FIRST_ROWS = 100;
const COLUMNS = 24;
const MOST_PROBLEMS = 3;

/** Another console's marks are not announced under a freeze. */
const FOLLOWING = { every: 3000 };

/** @param {{desk: Desk}} props */
export function Marks({ desk }) {
  const [, redraw] = useState({});
  const drafts = useMemo(() => new Drafts(() => redraw({})), []);
  const [typed, setTyped] = useState("");
  const [count, setCount] = useState(FIRST_ROWS);
  const [firstPart, turnTo] = useState(0);
  const parts = namedParts(desk.game);
  const offset = firstPart < parts.length ? firstPart : 0;
  const organises = desk.may("organise");
  useWarningOnLeaving(drafts.all.length > 0);
  useLayoutEffect(() => {
    drafts.takeBack(desk);
    return () => drafts.putAside();
  }, []);

  /**
   * @param {string} query
   * @param {number} count
   */
  async function load(query, count) {
    const listedAt = performance.now();
    return { ...(await playersMatching(desk, query, count)), query, listedAt };
  }
  const list = useLoad(desk, load, [useAfterPause(typed.trim()), count], FOLLOWING);

  /**
   * The list also has those who were removed after a rename or a voided mark. A row must not go from under
   * the caret, though, just because its only mark has been emptied.
   * @param {Player} player
   */
  const hasRow = (player) => player.on_roster || player.score !== null || drafts.wasTypedIn(player);

  /** @param {Awaited<ReturnType<typeof load>>} found */
  function draw({ players, more, query, listedAt }) {
    const rows = players.map((player) => drafts.newest(player, listedAt)).filter(hasRow);
    if (rows.length === 0) {
      const nobody = t(organises ? "nobody" : "askOrganiser");
      return html`<p class="empty">${query ? t("noMatch", { query }) : nobody}</p>`;
    }
    return html`
      <${Pager} ...${{ offset, turnTo }} total=${parts.length} size=${COLUMNS} />
      <${Grid}
        ...${{ desk, drafts }}
        players=${rows}
        parts=${parts.slice(offset, offset + COLUMNS)}
      />
      ${more && html`<${Rest} shown=${rows.length} onClick=${() => setCount(count * 4)} />`}
    `;
  }

  return html`
    <div class="stack">
      <${Card} title=${t("title")} hint=${t("hint")}>
        ${requiresTime(desk.game) && html`<p class="notice warn">${t("timed")}</p>`}
        ${desk.game.frozen && html`<p class="notice">${t("frozen")}</p>`}
        <div class="marks-tools">
          <${Field} type="search" label=${t("find")} value=${typed} onValue=${setTyped} />
          ${organises && html`<${NameButtons} ...${{ desk, drafts }} isEmpty=${list.last?.players.length === 0} />`}
        </div>
        <${Loaded} reading=${list} labels=${{ q: t("find") }}>${draw}<//>
      <//>
      <${SaveState} desk=${desk} drafts=${drafts} />
    </div>
  `;
}

/** @param {boolean} hasUnsaved */
function useWarningOnLeaving(hasUnsaved) {
  useEffect(() => {
    if (!hasUnsaved) return;
    const warn = (/** @type {Event} */ event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [hasUnsaved]);
}

/** @param {{desk: Desk, drafts: Drafts}} props */
function SaveState({ desk, drafts }) {
  const inState = (/** @type {Draft["state"]} */ state) =>
    drafts.all.filter((draft) => draft.state === state);
  const refused = inState("refused");
  const kept = inState("kept");
  const state = /** @type {const} */ (["waiting", "saving", "typing"]).find(
    (each) => inState(each).length > 0,
  );
  const hasProblem = refused.length > 0 || kept.length > 0 || state === "waiting";

  /** @param {Draft} draft */
  const problem = (draft) => html`
    <div class="cluster" role="alert">
      <p class="grow">
        <strong>${t("refused", { who: fullName(draft.player), part: draft.part })}</strong>
        ${" "}${draft.problem?.()}
      </p>
      <button type="button" class="button small" onClick=${() => drafts.discard(draft)}>
        ${t("discard")}
      </button>
    </div>
  `;

  const saveKept = () => kept.forEach((draft) => drafts.save(desk, draft));
  const discardKept = () => kept.forEach((draft) => drafts.discard(draft));
  const offer = html`
    <div class="cluster" role="alert">
      <p class="grow">${t("kept", { count: kept.length })}</p>
      <button type="button" class="button small" onClick=${discardKept}>${t("discardKept")}</button>
      <button type="button" class="button small primary" onClick=${saveKept}>
        ${t("saveKept")}
      </button>
    </div>
  `;

  return html`
    <div class=${classes("card save-bar marks-state", hasProblem && "unsaved")}>
      ${kept.length > 0 && offer} ${refused.slice(0, MOST_PROBLEMS).map(problem)}
      <p role="status">
        ${state ? t(state, { count: inState(state).length }) : !hasProblem && t("saved")}
      </p>
    </div>
  `;
}
