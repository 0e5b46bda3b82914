// The true tables of departments, teams and regions, and the renaming of a group.
import { GROUP_KINDS, groupRule, GroupTable, kindName, kindTitle } from "../lib/groups.js";
import { translator } from "../lib/i18n.js";
import { can } from "../lib/server.js";
import { html, useId, useState } from "../lib/ui.js";
import { DialogButton, FormDialog, Objection } from "./dialog.js";
import { Downloads } from "./download.js";
import { Field } from "./form.js";
import { Loaded, useLoad } from "./loading.js";
import { Pager } from "./pager.js";
import { Card } from "./parts.js";

/** @import { GroupKind, GroupPage } from "../lib/types.js" */
/** @import { Desk } from "./types.js" */

const t = translator({
  department: { en: "Rename or merge a department", zh: "重命名或合并部门" },
  team: { en: "Rename or merge a team", zh: "重命名或合并队伍" },
  to: { en: "New name", zh: "新名称" },
  toHint: {
    en: "Its players move with their scores. The name of another one merges the two.",
    zh: "成员和成绩会一并转入。填写另一个已有的名称，即可把两者合并。",
  },
  wanted: { en: "Give the present name and the new one.", zh: "请填写现在的名称和新名称。" },
  rename: { en: "Rename", zh: "重命名" },
  merge: { en: "Merge them", zh: "合并" },
  done: {
    en: "{from} is now {to}. {count} players moved.",
    one: "{from} is now {to}. 1 player moved.",
    zh: "{from} 已改为 {to}，共转入 {count} 人。",
  },
});

const PAGE_SIZE = 10;
const MOST_SUGGESTED = 1000;

/**
 * The kinds that have a table. The public counts would leave out what a freeze holds back.
 * @param {Desk} desk
 * @returns {GroupKind[]}
 */
export function useGroupKinds(desk) {
  async function read() {
    const kinds = GROUP_KINDS.filter((kind) => kind !== "region" || can("regions"));
    const pages = await Promise.all(kinds.map((kind) => desk.client.groups(kind, { top: 1 })));
    return kinds.filter((_, index) => pages[index].total > 0);
  }
  return useLoad(desk, read, []).data ?? [];
}

/** @param {{desk: Desk, kind: GroupKind}} props */
export function GroupsCard({ desk, kind }) {
  const [offset, setOffset] = useState(0);
  const table = useLoad(desk, load, [offset]);

  /** @param {number} offset */
  async function load(offset) {
    const page = await desk.client.groups(kind, { top: PAGE_SIZE, offset });
    if (offset >= page.total) setOffset(0);
    return { ...page, offset };
  }

  /** @param {GroupPage & {offset: number}} page */
  const draw = ({ entries, total, offset }) => html`
    <${GroupTable} game=${desk.game} kind=${kind} groups=${entries} />
    <${Pager} ...${{ total, offset }} size=${PAGE_SIZE} turnTo=${setOffset} />
  `;

  return html`
    <${Card} title=${kindTitle(kind)} hint=${groupRule(desk.game)}>
      <${Loaded} reading=${table}>${draw}<//>
      <div class="cluster spread">
        <${Downloads}
          desk=${desk}
          formats=${["xlsx", "csv"]}
          fetchFile=${(/** @type {string} */ format) => desk.client.exportGroups(format, kind)}
        />
        ${kind !== "region" && html`<${RenameGroup} desk=${desk} kind=${kind} />`}
      </div>
    <//>
  `;
}

/** @typedef {{desk: Desk, kind: "department" | "team"}} RenameProps */

/** @param {RenameProps} props */
export function RenameGroup(props) {
  return html`<${DialogButton} label=${t(props.kind)} look="small">
    ${(/** @type {() => void} */ onClose) => html`<${Renaming} ...${props} onClose=${onClose} />`}
  <//>`;
}

/**
 * The names on the game's list, and then the others that are on the board. Staff bring their own.
 * @param {Desk} desk
 * @param {GroupKind} kind
 */
export function useGroupNames(desk, kind) {
  const { data: table } = useLoad(desk, desk.client.groups, [kind, { top: MOST_SUGGESTED }]);
  const listed = kind === "department" ? desk.game.departments : [];
  const inUse = table?.entries.map(({ name }) => name) ?? [];
  return [...new Set([...listed, ...inUse])];
}

/** @param {RenameProps & {onClose: () => void}} props */
function Renaming({ desk, kind, onClose }) {
  const list = useId();
  const [from, setFrom] = useState("");
  const [to, setTo] = useState("");
  const names = useGroupNames(desk, kind);

  async function run() {
    if (!from.trim() || !to.trim()) throw new Objection(t("wanted"));
    const reply = await desk.client.renameGroup(kind, from.trim(), to);
    const text = t("done", { from, to: reply.name, count: reply.members });
    return { text, undo: desk.client.undoOf(reply) };
  }

  const answer = t(to !== from && names.includes(to.trim()) ? "merge" : "rename");
  return html`
    <${FormDialog} ...${{ desk, answer, run, onClose }} title=${t(kind)}>
      <${Field} label=${kindName(kind)} list=${list} value=${from} onValue=${setFrom} />
      <${Field} label=${t("to")} hint=${t("toHint")} list=${list} value=${to} onValue=${setTo} />
      <datalist id=${list}>${names.map((name) => html`<option value=${name} />`)}</datalist>
    <//>
  `;
}
