// The audit trail: who did what, newest first.
import { formatMoment } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { can } from "../../lib/server.js";
import { html, useState } from "../../lib/ui.js";
import { Field, Form } from "../form.js";
import { Loaded, OF_SERVER, useLoad } from "../loading.js";
import { Card } from "../parts.js";
import { roleName } from "../roles.js";
import { ACTION_NAMES, actionLabel, actorLabel, subjectOf } from "./words.js";

/** @import { Desk } from "../types.js" */
/** @import { Entry } from "./words.js" */

/** @typedef {{actor: string, game: string, action: string, key_id?: string, actor_id?: string}} Filter */
/** @typedef {{entries: Entry[], next?: string}} TrailPage */

const t = translator({
  title: { en: "Who did what", zh: "谁做了什么" },
  hint: {
    en: "Every administrative act on this server, newest first. Choose a name to see only what that key or person did.",
    zh: "本服务器上的所有管理操作，最新的在前。点击名称可只看该密钥或该人的操作。",
  },
  actor: { en: "Key or person (exact name)", zh: "密钥或人员（完整名称）" },
  game: { en: "Game ID", zh: "游戏 ID" },
  action: { en: "Act", zh: "操作" },
  anyAction: { en: "All acts", zh: "全部操作" },
  apply: { en: "Filter", zh: "筛选" },
  clear: { en: "Show all", zh: "显示全部" },
  none: { en: "Nothing has been done yet.", zh: "还没有任何操作。" },
  noMatch: { en: "No act matches these filters.", zh: "没有符合条件的操作。" },
  unknown: { en: "Outcome unknown", zh: "结果未知" },
  unknownHint: {
    en: "It is still under way, or the server failed during it. It may have taken effect.",
    zh: "操作仍在进行，或服务器在此期间出错；它可能已经生效。",
  },
  newer: { en: "Newer", zh: "较新" },
  older: { en: "Older", zh: "较早" },
});

const PAGE_SIZE = 25;

/** @type {Filter} */
const EVERYTHING = { actor: "", game: "", action: "" };

/** @param {{desk: Desk}} props */
export function Trail({ desk }) {
  const [typed, setTyped] = useState(EVERYTHING);
  // `cursors` has one for each page that has been turned, so that the way back is known.
  const [view, setView] = useState({ filter: EVERYTHING, cursors: /** @type {string[]} */ ([]) });
  const { filter, cursors } = view;
  const isFiltered = Object.values(filter).some(Boolean);

  /** @type {(filter: Filter, cursor?: string) => Promise<TrailPage>} */
  const read = (filter, cursor) =>
    desk.admin.call("/audit", { query: { ...filter, cursor, limit: PAGE_SIZE } });
  const reading = useLoad(desk, read, [filter, cursors.at(-1)], OF_SERVER);

  /** @param {Filter} chosen */
  function show(chosen) {
    setTyped(chosen);
    setView({
      filter: { ...chosen, actor: chosen.actor.trim(), game: chosen.game.trim() },
      cursors: [],
    });
  }

  /** @param {Entry} entry */
  const showActor = ({ actor, key_id, actor_id }) => show({ ...filter, actor, key_id, actor_id });

  /** @type {(label: string, target: string[] | null) => unknown} */
  const turn = (label, target) => html`
    <button
      type="button"
      class="button small"
      aria-disabled=${!target}
      onClick=${() => target && setView({ filter, cursors: target })}
    >
      ${label}
    </button>
  `;

  /** @param {TrailPage} page */
  function list({ entries, next }) {
    // While another page is on its way, the one on screen is not the one to turn from.
    const older = reading.data && next ? [...cursors, next] : null;
    const newer = cursors.length > 0 ? cursors.slice(0, -1) : null;
    return html`
      ${entries.length === 0 && html`<p class="muted">${t(isFiltered ? "noMatch" : "none")}</p>`}
      <ul class="rows">
        ${entries.map((entry) => html`<${Row} key=${entry.id} entry=${entry} showActor=${showActor} />`)}
      </ul>
      ${(newer || next) && html`<div class="cluster spread">${turn(t("newer"), newer)} ${turn(t("older"), older)}</div>`}
    `;
  }

  return html`
    <div class="trail">
      <${Card} title=${t("title")} hint=${t("hint")}>
        <${Filters} typed=${typed} setTyped=${setTyped} show=${show} isFiltered=${isFiltered} />
        <${Loaded} reading=${reading} labels=${{ game: t("game") }}>${list}<//>
      <//>
    </div>
  `;
}

/**
 * @param {object} props
 * @param {Filter} props.typed
 * @param {(filter: Filter) => void} props.setTyped
 * @param {(filter: Filter) => void} props.show
 * @param {boolean} props.isFiltered
 */
function Filters({ typed, setTyped, show, isFiltered }) {
  const { actor, game, action } = typed;
  /** @param {string} actor typed, and so no longer the one key or person that was chosen */
  const typeActor = (actor) => setTyped({ actor, game, action });
  /** @param {string} game */
  const typeGame = (game) => setTyped({ ...typed, game });
  /** @param {string} action */
  const chooseAction = (action) => show({ ...typed, action });
  const search = { type: "search", autocapitalize: "off" };

  return html`
    <${Form} onSubmit=${() => show(typed)}>
      <div class="trail-filters">
        <${Field} ...${search} label=${t("actor")} value=${actor} onValue=${typeActor} />
        ${can("games") && html`<${Field} ...${search} label=${t("game")} value=${game} onValue=${typeGame} />`}
        <${Field} as="select" label=${t("action")} value=${action} onValue=${chooseAction}>
          <option value="">${t("anyAction")}</option>
          ${ACTION_NAMES.map((name) => html`<option value=${name}>${actionLabel(name)}</option>`)}
        <//>
        <div class="cluster">
          <button class="button primary">${t("apply")}</button>
          <button
            type="button"
            class="button quiet"
            aria-disabled=${!isFiltered}
            onClick=${() => show(EVERYTHING)}
          >
            ${t("clear")}
          </button>
        </div>
      </div>
    <//>
  `;
}

/** @param {{entry: Entry, showActor: (entry: Entry) => void}} props */
function Row({ entry, showActor }) {
  const { facts, ids } = subjectOf(entry);
  const isUnknown = entry.outcome === "unknown";
  // The end of a key's id is random, and enough to tell two of one name apart.
  const identity = entry.actor_id ?? (entry.key_id && `…${entry.key_id.slice(-6)}`);
  return html`
    <li>
      <time class="hint" datetime=${entry.at}>${formatMoment(entry.at)}</time>
      <div class="actor">
        <button type="button" onClick=${() => showActor(entry)}>${actorLabel(entry)}</button>
        <p class="hint">${[roleName(entry.role), identity].filter(Boolean).join(" · ")}</p>
      </div>
      <div class="act">
        <p class="cluster">
          <strong>${actionLabel(entry.action)}</strong>
          ${entry.game_id && html`<span class="badge">${entry.game_id}</span>`}
          ${isUnknown && html`<span class="badge warn">${t("unknown")}</span>`}
        </p>
        ${facts && html`<p>${facts}</p>`}
        ${isUnknown && html`<p class="hint">${t("unknownHint")}</p>`}
        ${ids && html`<p class="hint">${ids}</p>`}
      </div>
    </li>
  `;
}
