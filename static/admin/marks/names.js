// Adding rows to the grid, and removing one. The rows are the roster.
import { translator } from "../../lib/i18n.js";
import { html, useState } from "../../lib/ui.js";
import { gameClient } from "../client.js";
import { DialogButton, FormDialog, Objection } from "../dialog.js";
import { Field } from "../form.js";
import { fullName } from "../game.js";
import { PersonField } from "../picker.js";
import { LINES } from "../settings.js";

/** @import { Person } from "../../lib/types.js" */
/** @import { Desk } from "../types.js" */
/** @import { Drafts } from "./drafts.js" */

const t = translator({
  add: { en: "Add tables or players", zh: "添加参赛者" },
  names: { en: "Names", zh: "名称" },
  namesHint: {
    en: "Type or paste one on each line. They join the roster, and a name that is on it already is skipped.",
    zh: "每行一个，可直接粘贴。他们会加入参赛名单，已有的名称不会重复添加。",
  },
  namesWanted: { en: "Give at least one name.", zh: "请至少填写一个名称。" },
  addAnswer: { en: "Add them", zh: "添加" },
  added: {
    en: "The roster has {count} names.",
    one: "The roster has one name.",
    zh: "名单中现有 {count} 位参赛者。",
  },
  remove: { en: "Remove a row", zh: "移除参赛者" },
  removeHint: {
    en: "It leaves the roster too. If only its name is wrong, choose the name in the grid and edit it.",
    zh: "同时会从参赛名单中移除。如果只是名称有误，可在表格中点击名称修改。",
  },
  which: { en: "Table or player", zh: "参赛者" },
  rowWanted: {
    en: "Type a name, then choose it from the list.",
    zh: "请输入名称，再从列表中选择。",
  },
  hasMarks: {
    en: "{who} has marks. Empty those cells first.",
    zh: "{who} 已有成绩，请先清空这些单元格。",
  },
  isLast: {
    en: "The roster cannot be left empty. Add the right names first.",
    zh: "名单不能为空，请先添加正确的名称。",
  },
  removeAnswer: { en: "Remove it", zh: "移除" },
  removed: { en: "Removed {who}.", zh: "已移除 {who}。" },
});

/** One row of a CSV file. A quoted cell may hold line breaks. */
const CSV_ROW = /(?:"[^"]*"|[^"\n])+\n?/g;

/** @param {{desk: Desk, drafts: Drafts, isEmpty: boolean}} props */
export function NameButtons({ desk, drafts, isEmpty }) {
  return html`
    <div class="cluster">
      <${DialogButton} label=${t("add")} look=${isEmpty && "primary"}>
        ${(/** @type {() => void} */ onClose) => html`<${AddNames} ...${{ desk, onClose }} />`}
      <//>
      <${DialogButton} label=${t("remove")} look="quiet">
        ${(/** @type {() => void} */ onClose) => html`<${RemoveRow} ...${{ desk, drafts, onClose }} />`}
      <//>
    </div>
  `;
}

/** @param {{desk: Desk, onClose: () => void}} props */
function AddNames({ desk, onClose }) {
  const [text, setText] = useState("");

  async function run() {
    const names = /** @type {string[]} */ (LINES.read(text));
    if (names.length === 0) throw new Objection(t("namesWanted"));
    const { people } = await desk.client.addToRoster(names);
    return { text: t("added", { count: people.length }) };
  }

  return html`
    <${FormDialog} ...${{ desk, run, onClose }} title=${t("add")} answer=${t("addAnswer")}>
      <${Field}
        as="textarea"
        rows="10"
        label=${t("names")}
        hint=${t("namesHint")}
        value=${text}
        onValue=${setText}
      />
    <//>
  `;
}

/** @param {{desk: Desk, drafts: Drafts, onClose: () => void}} props */
function RemoveRow({ desk, drafts, onClose }) {
  const [person, setPerson] = useState(/** @type {Person | null} */ (null));

  async function run() {
    if (!person) throw new Objection(t("rowWanted"));
    const player = await desk.client.player(person.user_id);
    const who = fullName(player);
    if (player.score !== null) throw new Objection(t("hasMarks", { who }));
    const undo = await takeOffRoster(desk, player);
    drafts.forget(player);
    return { text: t("removed", { who }), undo };
  }

  return html`
    <${FormDialog} ...${{ desk, run, onClose }} title=${t("remove")} answer=${t("removeAnswer")}>
      <p class="muted">${t("removeHint")}</p>
      <${PersonField} desk=${desk} label=${t("which")} value=${person} onValue=${setPerson} />
    <//>
  `;
}

/**
 * The server can only replace a roster whole. Its download is sent back without the person's row, since
 * that alone has the roster's other columns.
 * @param {Desk} desk
 * @param {Person} person
 * @returns {Promise<(() => Promise<unknown>) | undefined>} what undoes it, if they were on the roster
 */
async function takeOffRoster({ admin, client }, { user_id }) {
  const { people } = await client.roster();
  const link = people.find((each) => each.user_id === user_id)?.link;
  if (!link) return undefined;
  if (people.length === 1) throw new Objection(t("isLast"));
  const before = await client.exportRoster("csv");
  const rows = (await before.text()).match(CSV_ROW) ?? [];
  await client.importRoster(new Blob(rows.filter((row) => !row.includes(link))));
  const after = await admin.game();
  return () => gameClient(admin, after).importRoster(before);
}
