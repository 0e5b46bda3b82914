// The form for a new key.
import { translator } from "../../lib/i18n.js";
import { can } from "../../lib/server.js";
import { html } from "../../lib/ui.js";
import { Choices, Field, Form, useForm } from "../form.js";
import { Card } from "../parts.js";
import { roleName, ROLES } from "../roles.js";
import { ALL_GAMES, GameChoice } from "./games.js";

/** @import { ApiError } from "../../lib/api.js" */
/** @import { Role } from "../roles.js" */
/** @import { Desk } from "../types.js" */
/** @import { KeySettings } from "./client.js" */

const t = translator({
  title: { en: "Give someone access", zh: "授予访问权限" },
  hint: {
    en: "Each colleague, screen or program gets a key of its own, which you can take back at any time.",
    zh: "给每位同事、每块屏幕或每个程序单独的密钥，随时可以收回。",
  },
  name: { en: "Who or what it is for", zh: "给谁用" },
  example: { en: "A colleague’s name, or “Lobby screen”", zh: "同事的姓名，或“大厅屏幕”" },
  nameHint: {
    en: "What is done with the key is recorded under this name.",
    zh: "用此密钥所做的操作都会记在这个名字下。",
  },
  nameWanted: { en: "Say who or what the key is for.", zh: "请填写这个密钥给谁用。" },
  gamesWanted: { en: "Choose at least one game.", zh: "请至少选择一个游戏。" },
  role: { en: "What they may do", zh: "可以做什么" },
  scorekeeper: {
    en: "Enters marks and scores, and corrects or voids them. Nothing else.",
    zh: "录入成绩，并可更正或作废，仅此而已。",
  },
  organiser: {
    en: "Runs a contest: its set-up, roster, corrections, files and prizes.",
    zh: "负责一场比赛：设置、名单、更正、导入导出和颁奖。",
  },
  reader: {
    en: "Only looks. For the big screen or the intranet, even when the contest is private.",
    zh: "只能看。用于大屏或内网页面，私密比赛也能显示。",
  },
  admin: {
    en: "Does everything, in every game, and makes and revokes keys.",
    zh: "可在所有游戏中做任何事，包括创建和撤销密钥。",
  },
  server: {
    en: "For developers: a game’s own program, which sends scores for its players.",
    zh: "供开发者使用：游戏自己的程序，代玩家提交成绩。",
  },
  metrics: {
    en: "For IT: a monitor such as Prometheus, which sees the load and no names.",
    zh: "供运维使用：Prometheus 等监控工具，只看负载，看不到姓名。",
  },
  make: { en: "Make the key", zh: "创建密钥" },
  made: { en: "Made a key for {name}.", zh: "已为 {name} 创建密钥。" },
  unanswered: {
    en: "No answer came, so the key may have been made. If it was, the list will mark it “Never shown”: revoke it, and make another.",
    zh: "服务器没有回应，密钥可能已经创建。如果是这样，列表中会标出“从未显示”，请撤销后重新创建。",
  },
});

/** These are about the whole server, so they take no games. */
const ROLES_WITHOUT_GAMES = ["admin", "metrics"];

/** A server that measures nothing has no use for a monitor's key. */
const OFFERED = ROLES.filter((role) => role !== "metrics" || can("metrics"));

/** @param {{desk: Desk, make: (settings: KeySettings) => Promise<void>}} props */
export function MakeKey({ desk, make }) {
  const blank = { name: "", role: OFFERED[0], games: desk.game.game_id };
  const form = useForm(desk, ["name", "role", "games"], (field) => blank[field]);
  const role = /** @type {Role} */ (form.text("role"));
  const takesGames = !ROLES_WITHOUT_GAMES.includes(role);

  function submit() {
    const name = form.text("name").trim();
    const chosen = takesGames ? form.text("games") : ALL_GAMES;
    if (!name) return form.blame({ field: "name", explain: () => t("nameWanted") });
    if (!chosen) return form.blame({ field: "games", explain: () => t("gamesWanted") });
    const games = chosen === ALL_GAMES ? undefined : chosen.split(" ");
    form.submit(async () => {
      await make({ name, role, games }).catch((/** @type {ApiError} */ error) => {
        if (!error.isRefusal) error.explain = () => t("unanswered");
        throw error;
      });
      return { text: t("made", { name }) };
    });
  }

  const roles = OFFERED.map((value) => ({ value, label: roleName(value), hint: t(value) }));
  return html`
    <${Card} title=${t("title")} hint=${t("hint")}>
      <${Form} onSubmit=${submit}>
        <${Field}
          ...${form.bind("name")}
          label=${t("name")}
          placeholder=${t("example")}
          hint=${t("nameHint")}
        />
        <${Choices} ...${form.bind("role")} label=${t("role")} choices=${roles} />
        ${takesGames && can("games") && html`<${GameChoice} ...${form.bind("games")} desk=${desk} />`}
        <button class="button primary" aria-busy=${form.busy}>${t("make")}</button>
      <//>
    <//>
  `;
}
