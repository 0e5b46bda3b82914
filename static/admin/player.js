// What the organiser can do to one player: rename, move, merge, hide, and replace their link.
import { formatScore } from "../lib/format.js";
import { kindName } from "../lib/groups.js";
import { translator } from "../lib/i18n.js";
import { scoreLabel } from "../lib/rules.js";
import { html, useId, useState } from "../lib/ui.js";
import { Action } from "./actions.js";
import { DialogButton, FormDialog, Objection } from "./dialog.js";
import { Field, Form, useForm } from "./form.js";
import { fullName, nameOf } from "./game.js";
import { BlockName, HideSwitch } from "./hiding.js";
import { Card } from "./parts.js";
import { PersonField } from "./picker.js";
import { PersonalLink } from "./roster.js";

/** @import { Person } from "../lib/types.js" */
/** @import { Desk, Player } from "./types.js" */

const t = translator({
  title: { en: "This player", zh: "选手资料" },
  facts: { en: "{label} {score} · ID {id}", zh: "{label} {score} · ID {id}" },
  name: { en: "Name", zh: "姓名" },
  none: { en: "None", zh: "无" },
  save: { en: "Save the player", zh: "保存资料" },
  saved: { en: "Saved {who}. Their scores stay theirs.", zh: "已保存 {who}，成绩保持不变。" },
  namesake: {
    en: "Another player has this name too. If they are one person, press Merge.",
    zh: "另一位选手也叫这个名字。如果是同一个人，请点“合并”。",
  },
  merge: { en: "Merge…", zh: "合并…" },
  mergeTitle: { en: "Merge {who} into another player", zh: "将 {who} 并入另一位选手" },
  mergeText: {
    en: "For one person who is on the board twice. These scores become the other player’s, whose name stays.",
    zh: "用于同一个人在榜上出现了两次。这里的成绩将归入另一位选手，并沿用对方的姓名。",
  },
  into: { en: "The player to keep", zh: "要保留的选手" },
  needOther: { en: "Choose the player to keep.", zh: "请选择要保留的选手。" },
  mergeAnswer: { en: "Merge them", zh: "合并" },
  merged: { en: "Merged {who} into {into}.", zh: "已将 {who} 并入 {into}。" },
  isMerged: {
    en: "{who} has been merged into another player.",
    zh: "{who} 已并入另一位选手。",
  },
  unmerge: { en: "Unmerge", zh: "取消合并" },
  unmerged: { en: "They are two players again.", zh: "已恢复为两位选手。" },
});

const FIELDS = /** @type {const} */ (["name", "department", "team"]);

/** @param {{desk: Desk, player: Player}} props */
export function PlayerCard({ desk, player }) {
  const facts = t("facts", {
    label: scoreLabel(desk.game),
    score: formatScore(desk.game, player.score),
    id: player.user_id,
  });
  if (player.merged_into) {
    return html`
      <${Card} title=${t("title")}>
        <div class="notice cluster spread">
          <p>${t("isMerged", { who: fullName(player) })}</p>
          <${Unmerge} desk=${desk} userId=${player.user_id} owner=${player.merged_into} />
        </div>
      <//>
    `;
  }
  return html`
    <${Card} title=${t("title")} hint=${facts}>
      <${Details} desk=${desk} player=${player} />
      ${player.namesake && html`<p class="notice">${t("namesake")}</p>`}
      <div class="cluster">
        <${DialogButton} label=${t("merge")} look="small">
          ${(/** @type {() => void} */ onClose) => html`<${Merge} ...${{ desk, player, onClose }} />`}
        <//>
        <${HideSwitch}
          desk=${desk}
          person=${player}
          hidden=${player.hidden}
          banned=${player.banned}
          look="small"
        />
        ${player.hidden && html`<${BlockName} desk=${desk} person=${player} />`}
      </div>
      ${player.on_roster && html`<${PersonalLink} desk=${desk} person=${player} />`}
    <//>
  `;
}

/** @param {{desk: Desk, player: Player}} props */
function Details({ desk, player }) {
  const departments = useId();
  const stored = (/** @type {(typeof FIELDS)[number]} */ field) => player[field] ?? "";
  const form = useForm(desk, FIELDS, stored);
  // Only what was edited is sent, so that it cannot undo a change made on another device.
  const edited = FIELDS.filter((field) => form.text(field) !== stored(field));

  function save() {
    if (edited.length === 0) return;
    const edit = Object.fromEntries(edited.map((field) => [field, form.text(field)]));
    form.submit(async () => {
      const reply = await desk.client.editPlayer(player.user_id, edit);
      return { text: t("saved", { who: fullName(reply) }), undo: desk.client.undoOf(reply) };
    });
  }

  /** @param {"department" | "team"} kind */
  const group = (kind) => ({ ...form.bind(kind), label: kindName(kind), placeholder: t("none") });

  return html`
    <${Form} onSubmit=${save}>
      <${Field} ...${form.bind("name")} label=${t("name")} />
      <div class="pair narrow">
        <${Field} ...${group("department")} list=${departments} />
        <${Field} ...${group("team")} />
      </div>
      <datalist id=${departments}>
        ${desk.game.departments.map((name) => html`<option value=${name} />`)}
      </datalist>
      <button class="button" aria-disabled=${edited.length === 0} aria-busy=${form.busy}>
        ${t("save")}
      </button>
    <//>
  `;
}

/** @param {{desk: Desk, player: Player, onClose: () => void}} props */
function Merge({ desk, player, onClose }) {
  const [other, setOther] = useState(/** @type {Person | null} */ (null));

  async function run() {
    if (!other) throw new Objection(t("needOther"));
    const reply = await desk.client.editPlayer(player.user_id, { merge_into: other.user_id });
    desk.inspect(other);
    const text = t("merged", { who: fullName(player), into: fullName(other) });
    return { text, undo: desk.client.undoOf(reply) };
  }

  const title = t("mergeTitle", { who: nameOf(player) });
  return html`
    <${FormDialog} ...${{ desk, title, run, onClose }} answer=${t("mergeAnswer")}>
      <p class="muted">${t("mergeText")}</p>
      <${PersonField}
        desk=${desk}
        label=${t("into")}
        except=${player.user_id}
        value=${other}
        onValue=${setOther}
      />
    <//>
  `;
}

/** @param {{desk: Desk, userId: string, owner: string}} props */
export function Unmerge({ desk, userId, owner }) {
  const mergeInto = (/** @type {string} */ merge_into) =>
    desk.client.editPlayer(userId, { merge_into });
  return html`
    <${Action}
      desk=${desk}
      look="small quiet"
      run=${() => mergeInto("")}
      undo=${() => mergeInto(owner)}
      done=${t("unmerged")}
    >
      ${t("unmerge")}
    <//>
  `;
}
