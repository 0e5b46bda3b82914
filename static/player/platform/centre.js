import { ApiError, ladder } from "../../lib/api.js";
import { nameOf } from "../../lib/board.js";
import { language, translator } from "../../lib/i18n.js";
import { identifiesByName } from "../../lib/rules.js";
import { html, useState } from "../../lib/ui.js";
import { AskFirst } from "../ask.js";
import { NotMe } from "../cards.js";
import { hasWayBack } from "../../lib/account-store.js";
import { regions } from "./extras.js";
import { LineForm, OwnId } from "./parts.js";
import { Ranks } from "./profile.js";
import { EnterCode, ShowWayBack } from "./way-back.js";
import { WorkSettings } from "./work-account.js";

/** @import { User } from "../../lib/account-store.js" */
/** @import { Scene } from "./game.js" */
/** @import { Site } from "./page.js" */
/** @import { Profile } from "./profile.js" */

const t = translator({
  welcome: {
    en: "A name is all it takes to follow your ranks in every game.",
    zh: "取个名字，就能追踪你在每个游戏中的排名。",
  },
  watch: {
    en: "Pick any player on the board to see their ranks.",
    zh: "点选榜上的任意玩家，即可查看其各榜排名。",
  },
  lapsed: { en: "Your sign-in has expired.", zh: "登录已失效。" },
  enterCode: {
    en: "If you have a sign-in link or a recovery code, it brings you back.",
    zh: "如有登录链接或恢复码，可用它重新登录。",
  },
  openFromGame: {
    en: "Open the leaderboard from the game again.",
    zh: "请从游戏中重新打开排行榜。",
  },
  elsewhere: {
    en: "You are signed in as {name} for another game only. Playing here under a new name ends that sign-in.",
    zh: "你以 {name} 的身份登录，但仅限另一个游戏。在此以新名字参赛将退出该登录。",
  },
  quizWelcome: {
    en: "Enter a score or find your rank, and your ranks will show here.",
    zh: "提交成绩或查询排名后，这里会显示你的各榜排名。",
  },
  inDepartment: { en: "No. {rank} in {department}", zh: "{department}第 {rank} 名" },
  yourName: { en: "Your name", zh: "你的名字" },
  signUp: { en: "Sign up", zh: "注册" },
  rename: { en: "Rename", zh: "改名" },
  account: { en: "Account", zh: "账号设置" },
  signOut: { en: "Sign out", zh: "退出登录" },
  noWayBack: {
    en: "This browser holds the only key to this account. Your scores stay on the boards, but you cannot sign in again.",
    zh: "此账号的凭证只保存在这个浏览器里。退出后成绩仍在榜上，但无法再次登录。",
  },
  unsaved: {
    en: "You have not saved your sign-in link or recovery code here. Without one you cannot sign in again, though your scores stay on the boards.",
    zh: "你还没有在此保存登录链接或恢复码。没有它们就无法再次登录，但成绩仍在榜上。",
  },
  needsCode: {
    en: "You will need your sign-in link or recovery code to come back.",
    zh: "再次登录需要你的登录链接或恢复码。",
  },
  needsGame: {
    en: "To come back, open the leaderboard from the game.",
    zh: "再次登录时，请从游戏中打开排行榜。",
  },
  signOutNow: { en: "Sign out now", zh: "确定退出" },
  signOutForGood: { en: "Sign out for good", zh: "确定退出" },
  playerId: { en: "Look up a player by ID", zh: "按 ID 查询玩家" },
  lookUp: { en: "Look up", zh: "查询" },
});

const NOT_FOUND = {
  en: "Nobody with that ID is ranked in this game.",
  zh: "这个游戏的榜上没有该 ID 的玩家。",
};

/** @param {{scene: Scene, own: Profile}} props */
export function Centre({ scene, own }) {
  const { game, visitor, site } = scene;
  const { account } = site;
  const { userId, usesAccount, maySignUp, identity } = visitor;
  const offersSignUp = !identity.player && maySignUp;
  return html`
    <section class="card stack">
      ${identity.player ? html`<${Nameplate} scene=${scene} />` : html`<p class="muted">${welcomeFor(visitor)}</p>`}
      ${usesAccount && html`<${WhySignedOut} account=${account} />`}
      ${offersSignUp && html`<${SignUp} site=${site} />`}
      ${userId && html`<${Ranks} scene=${scene} userId=${userId} profile=${own} />`}
      ${usesAccount && account.user && html`<${identity.staff ? WorkSettings : Settings} site=${site} user=${account.user} />`}
      ${usesAccount && !account.user?.token && !offersSignUp && html`<${EnterCode} site=${site} />`}
    </section>
    ${!identifiesByName(game) && html`<section class="card"><${LookUp} scene=${scene} /></section>`}
  `;
}

/** @param {Scene["visitor"]} visitor */
function welcomeFor({ usesAccount, maySignUp }) {
  if (!usesAccount) return t("quizWelcome");
  if (maySignUp === undefined) return "";
  return t(maySignUp ? "welcome" : "watch");
}

/** @param {{account: Site["account"]}} props */
function WhySignedOut({ account: { lapsed, elsewhere } }) {
  if (elsewhere) return html`<p class="hint">${t("elsewhere", { name: elsewhere.name })}</p>`;
  if (!lapsed) return null;
  return html`<p class="notice warn" role="alert">
    ${t("lapsed")} ${t(lapsed.isFromGame ? "openFromGame" : "enterCode")}
  </p>`;
}

/** @param {{scene: Scene}} props */
function Nameplate({ scene: { visitor, site, isEarlier } }) {
  const { identity, quiz, usesAccount, userId = "" } = visitor;
  const { department, department_rank: rank } = (!isEarlier && quiz.standing) || {};
  const region = usesAccount && site.account.user?.region_id;
  const about = region
    ? site.places?.nameOf(region)
    : department && rank && t("inDepartment", { department, rank });
  return html`
    <div class="nameplate">
      <p>
        <bdi>${nameOf({ user_id: userId, ...identity.player })}</bdi>
        ${about && html`<small class="muted">${about}</small>`}
      </p>
      ${!usesAccount && html`<${NotMe} identity=${identity} />`}
    </div>
  `;
}

/** @param {{site: Site}} props */
export function SignUp({ site }) {
  const { account, places } = site;
  const [region, setRegion] = useState("");
  /** @param {string} name */
  const signUp = (name) => account.signUp({ name, region_id: region || undefined });
  return html`
    ${regions && html`<${regions.RegionSelect} places=${places} value=${region} onChoose=${setRegion} />`}
    <${LineForm}
      primary
      field="name"
      label=${t("yourName")}
      button=${t("signUp")}
      onSubmit=${signUp}
    />
    <${EnterCode} site=${site} />
  `;
}

/** @param {{site: Site, user: User}} props */
function Settings({ site, user }) {
  const { account } = site;
  /** @param {string} name */
  const rename = (name) => account.edit({ name });
  return html`
    <details class="settings">
      <summary>${t("account")}</summary>
      <div class="stack">
        ${user.token && html`<${LineForm} label=${t("yourName")} button=${t("rename")} initial=${user.name} onSubmit=${rename} />`}
        ${user.token && regions && html`<${regions.RegionChoice} site=${site} />`}
        <${OwnId} id=${user.user_id} />
        ${account.isRecoverable && html`<${ShowWayBack} site=${site} />`}
        <${AskFirst}
          look=""
          label=${t("signOut")}
          warning=${signOutWarning(user)}
          confirm=${t(hasWayBack(user) ? "signOutNow" : "signOutForGood")}
          onConfirm=${account.signOut}
        />
      </div>
    </details>
  `;
}

/** @param {User} user */
function signOutWarning({ token, recovery, isFromGame }) {
  if (!token) return t("noWayBack");
  if (recovery?.isSaved) return t("needsCode");
  return t(isFromGame ? "needsGame" : "unsaved");
}

/** @param {{scene: Scene}} props */
function LookUp({ scene: { game, period, inspect } }) {
  /** @param {string} user_id */
  async function find(user_id) {
    const query = { user_id, round: period.round, dimension: "alltime" };
    const { dimensions } = await ladder.me(game.game_id, query);
    if (!dimensions.alltime) {
      throw new ApiError(404, { code: "not_ranked", wording: NOT_FOUND }, language);
    }
    inspect(dimensions.alltime);
  }
  return html`<${LineForm} label=${t("playerId")} button=${t("lookUp")} onSubmit=${find} />`;
}
