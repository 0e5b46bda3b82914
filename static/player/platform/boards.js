import { translator } from "../../lib/i18n.js";
import { PeriodCountdown } from "../../lib/periods.js";
import { identifiesByName } from "../../lib/rules.js";
import { html } from "../../lib/ui.js";
import { Filter, PAGE_SIZE, TeamHeading } from "../standings.js";
import { address, EVERYONE, go, Link } from "../address.js";
import { SignUp } from "./centre.js";
import { friends, regions, tiers } from "./extras.js";
import { PeriodPicker, PeriodTabs } from "./period-bar.js";
import { Ranking } from "./ranking.js";

/** @import { View } from "../../lib/game.js" */
/** @import { Group, GroupKind } from "../../lib/types.js" */
/** @import { Scene } from "./game.js" */
/** @import { Profile } from "./profile.js" */

/** @typedef {"global" | "friends" | "region" | "map"} Scope */

const t = translator({
  board: { en: "Leaderboard", zh: "排行榜" },
  scope: { en: "Compare with", zh: "榜单范围" },
  global: { en: "Global", zh: "全球" },
  friends: { en: "Friends", zh: "好友" },
  region: { en: "My region", zh: "我的地区" },
  map: { en: "Map", zh: "地图" },
  joinForFriends: {
    en: "Sign up to see how you and your friends compare.",
    zh: "注册后即可和好友比一比。",
  },
  joinForRegion: {
    en: "Sign up to see where you stand in your region.",
    zh: "注册后即可查看你在本地区的排名。",
  },
  chooseRegion: {
    en: "Choose your region. Your scores go with you.",
    zh: "选择你的地区，已有的成绩会随你一起上榜。",
  },
});

/**
 * The controls that choose a board, and that board.
 * @param {{scene: Scene, own: Profile, departments: Group[] | false}} props `departments` is false if the game has none
 */
export function Boards({ scene, own, departments }) {
  const { game, isPast, latest } = scene;
  const scopes = scopesOf(scene);
  const scope = scopes.find((offered) => offered === address().scope) ?? "global";
  const view = viewOf(scene, scope);
  const hasFilter = (departments || view.department) && scope === "global" && !view.team;
  return html`
    <section class="standings stack" aria-label=${t("board")}>
      <${ScopeTabs} scopes=${scopes} shown=${scope} />
      <div class="board-controls">
        <${PeriodTabs} scene=${scene} />
        <${PeriodPicker} scene=${scene} />
        ${!isPast && latest && html`<${PeriodCountdown} period=${latest} />`}
        ${
          hasFilter &&
          html`<${Filter}
            department=${view.department ?? ""}
            offered=${game.departments}
            ranked=${departments || []}
            onChoose=${(/** @type {string} */ department) => go({ ...EVERYONE, department })}
          />`
        }
      </div>
      <${TeamHeading} team=${view.team} onLeave=${() => go(EVERYONE)} />
      <${Body} ...${{ scene, scope, view, own }} />
    </section>
  `;
}

/**
 * @param {GroupKind} kind
 * @param {string} name
 */
export function showMembers(kind, name) {
  go({ ...EVERYONE, scope: kind === "region" ? "map" : "", [kind]: name });
  document.querySelector(".standings")?.scrollIntoView();
}

/**
 * Friends and regions belong to accounts, which the quiz does not have. The visitor's own are offered
 * only if they have an account or can get one.
 * @param {Scene} scene
 * @returns {Scope[]}
 */
function scopesOf({ game, visitor: { usesAccount, token, maySignUp } }) {
  const mayHaveAccount = usesAccount && (token || maySignUp !== false);
  const offered = {
    global: true,
    friends: friends && mayHaveAccount,
    region: regions && mayHaveAccount,
    map: regions && !identifiesByName(game),
  };
  return /** @type {Scope[]} */ (Object.keys(offered)).filter((scope) => offered[scope]);
}

/**
 * The board that the address names. Parts of it that do not go together are left out.
 * @param {Scene} scene
 * @param {Scope} scope
 * @returns {View}
 */
function viewOf({ game, period, site: { account } }, scope) {
  const asked = address();
  const offset = Math.max(0, (Number.parseInt(asked.page ?? "") || 1) - 1) * PAGE_SIZE;
  const base = { ...period, offset };
  if (scope === "friends") return { ...base, friendsOf: account.user?.user_id };
  if (scope === "global" && asked.department) return { ...base, department: asked.department };
  if (scope === "global" && asked.team) return { ...base, team: asked.team };
  const region =
    { global: "", region: account.user?.region_id, map: asked.region }[scope] || undefined;
  if (asked.around) return { ...base, region, around: asked.around };
  return { ...base, region, tier: game.tiers?.find(({ name }) => name === asked.tier)?.name };
}

/** @param {{scopes: Scope[], shown: Scope}} props */
function ScopeTabs({ scopes, shown }) {
  if (scopes.length < 2) return null;
  const tabs = scopes.map((scope) => {
    const to = { ...EVERYONE, scope: scope === "global" ? "" : scope };
    return html`<${Link} to=${to} current=${scope === shown}>${t(scope)}<//>`;
  });
  return html`<nav class="tabs" aria-label=${t("scope")}>${tabs}</nav>`;
}

/** @param {{scene: Scene, scope: Scope, view: View, own: Profile}} props */
function Body({ scene, scope, view, own }) {
  const { site } = scene;
  if ((scope === "friends" || scope === "region") && !site.account.user?.token) {
    const reason = t(scope === "friends" ? "joinForFriends" : "joinForRegion");
    return html`<div class="card stack prompt">
      <p>${reason}</p>
      ${scene.visitor.maySignUp && html`<${SignUp} site=${site} />`}
    </div>`;
  }
  if (regions && scope === "region" && !view.region) {
    return html`<div class="card stack prompt">
      <p>${t("chooseRegion")}</p>
      <${regions.RegionChoice} site=${site} onSaved=${focusTab} />
    </div>`;
  }
  if (regions && scope === "map" && !view.region) return html`<${regions.Atlas} scene=${scene} />`;

  const hasTiers =
    Boolean(scene.game.tiers?.length) && !view.friendsOf && !view.department && !view.team;
  return html`
    ${regions && view.region && html`<${regions.RegionHeading} name=${site.places?.nameOf(view.region)} fromMap=${scope === "map"} />`}
    ${tiers && hasTiers && html`<${tiers.TierStrip} scene=${scene} view=${view} />`}
    <${Ranking} ...${{ scene, view, own }} />
  `;
}

/** A prompt that has been answered gives way to its board, and would take the focus with it. */
function focusTab() {
  /** @type {HTMLElement | null} */
  const tab = document.querySelector(".standings .tabs [aria-current]");
  tab?.focus();
}
