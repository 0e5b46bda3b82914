// What the admin can do to one player on the whole server: export, ban and erase.
import { saveFile } from "../../lib/browser.js";
import { translator } from "../../lib/i18n.js";
import { html } from "../../lib/ui.js";
import { Action } from "../actions.js";
import { nameOf } from "../game.js";
import { Card } from "../parts.js";
import { platform } from "./client.js";

/** @import { Person } from "../../lib/types.js" */
/** @import { Desk } from "../types.js" */

/** @typedef {{desk: Desk, person: Person & {banned?: boolean}}} Props */

const t = translator({
  warning: { en: "User ID: {id}. {effect}", zh: "用户 ID：{id}。{effect}" },

  export: { en: "Export", zh: "导出" },
  aboutExport: { en: "What an export holds", zh: "导出的内容" },
  exportEffect: {
    en: "All that this server holds on them, as one JSON file. It includes the notes and evidence of score reviews, so read it before you pass it on.",
    zh: "本服务器保存的该用户的全部数据，导出为一个 JSON 文件。其中包含成绩审核的备注和依据，转交前请先查看。",
  },
  didExport: { en: "The data on {name} has been downloaded.", zh: "已下载 {name} 的数据。" },

  ban: { en: "Ban…", zh: "封禁…" },
  aboutBan: { en: "What a ban does", zh: "封禁意味着什么" },
  banEffect: {
    en: "They are taken off the boards of every game and round, past and future, and cannot submit scores. Final results are revised. Their scores are kept, so the ban can be lifted.",
    zh: "其成绩会从所有游戏、所有轮次（包括过去和将来）的榜单上撤下，本人也无法再提交成绩，已确定的结果随之修订。成绩仍会保留，因此可以解除封禁。",
  },
  gentler: {
    en: "To take someone off one game’s boards for this round, hide them in Corrections instead.",
    zh: "如果只想让某人本轮不出现在某个游戏的榜单上，请在“更正”中隐藏。",
  },
  banQuestion: { en: "Ban {name}?", zh: "封禁 {name}？" },
  banAnswer: { en: "Ban everywhere", zh: "全部封禁" },
  didBan: { en: "{name} is banned from every game.", zh: "已在所有游戏中封禁 {name}。" },

  lift: { en: "Lift ban…", zh: "解除封禁…" },
  liftEffect: {
    en: "Their scores return to every board, with any that were entered for them during the ban, and final results are revised. Where an organiser has hidden them, they stay hidden.",
    zh: "其成绩（包括封禁期间为其录入的成绩）会回到所有榜单，已确定的结果随之修订。被组织者隐藏的，仍然隐藏。",
  },
  liftQuestion: { en: "Lift the ban on {name}?", zh: "解除对 {name} 的封禁？" },
  liftAnswer: { en: "Lift the ban", zh: "解除封禁" },
  didLift: { en: "{name} is no longer banned.", zh: "已解除对 {name} 的封禁。" },

  erase: { en: "Erase…", zh: "删除…" },
  aboutErase: { en: "What erasing does", zh: "删除用户意味着什么" },
  eraseEffect: {
    en: "Their account, their name, all their scores and any ban are removed from every game, round and snapshot, and their tokens stop working. It cannot be undone.",
    zh: "其账号、名字、全部成绩和封禁记录都会从所有游戏、轮次和历史快照中清除，其令牌随即失效，且无法撤销。",
  },
  eraseQuestion: { en: "Erase {name}?", zh: "删除 {name}？" },
  eraseAnswer: { en: "Erase for good", zh: "永久删除" },
  didErase: { en: "{name} has been erased.", zh: "已删除 {name}。" },
});

/** @param {Props} props */
export function UserActions({ desk, person }) {
  return html`
    <div class="cluster">
      <${Export} desk=${desk} person=${person} />
      <${BanSwitch} desk=${desk} person=${person} />
      <${Erase} desk=${desk} person=${person} />
    </div>
  `;
}

export function AboutUserActions() {
  return html`
    <div class="stack">
      <${Card} title=${t("aboutBan")}>
        <p class="muted">${t("banEffect")}</p>
        <p class="muted">${t("gentler")}</p>
      <//>
      <${Card} title=${t("aboutExport")}><p class="muted">${t("exportEffect")}</p><//>
      <${Card} title=${t("aboutErase")}><p class="muted">${t("eraseEffect")}</p><//>
    </div>
  `;
}

/**
 * @param {Person} person
 * @param {"ban" | "lift" | "erase"} action
 */
function questionAbout(person, action) {
  return {
    title: t(`${action}Question`, { name: nameOf(person) }),
    text: t("warning", { id: person.user_id, effect: t(`${action}Effect`) }),
    answer: t(`${action}Answer`),
  };
}

/** @param {Props} props */
function Export({ desk, person }) {
  return html`
    <${Action}
      desk=${desk}
      look="small"
      run=${async () => saveFile(await platform(desk).exportUser(person.user_id))}
      done=${t("didExport", { name: nameOf(person) })}
    >
      ${t("export")}
    <//>
  `;
}

/**
 * One button for both ways, so that after a failure half way its next press repeats the same request.
 * @param {Props} props
 */
function BanSwitch({ desk, person }) {
  const action = person.banned ? "lift" : "ban";
  return html`
    <${Action}
      desk=${desk}
      look="small"
      confirm=${questionAbout(person, action)}
      run=${() => platform(desk).setBanned(person.user_id, !person.banned)}
      done=${t(person.banned ? "didLift" : "didBan", { name: nameOf(person) })}
    >
      ${t(action)}
    <//>
  `;
}

/** @param {Props} props */
function Erase({ desk, person }) {
  return html`
    <${Action}
      desk=${desk}
      look="danger small"
      confirm=${questionAbout(person, "erase")}
      run=${() => platform(desk).erase(person.user_id)}
      done=${t("didErase", { name: nameOf(person) })}
    >
      ${t("erase")}
    <//>
  `;
}
