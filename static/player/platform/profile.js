import { ladder } from "../../lib/api.js";
import { groupsOf, metal } from "../../lib/board.js";
import { formatNumber } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { dimensionName } from "../../lib/periods.js";
import { useData, useFeed } from "../../lib/data.js";
import { classes, html } from "../../lib/ui.js";
import { t as common } from "../words.js";
import { EVERYONE, Link } from "./address.js";
import { friends } from "./extras.js";
import { Trend } from "./trend.js";
import { formatPeriod } from "./dates.js";

/** @import { Dimension, Person, Standing } from "../../lib/types.js" */
/** @import { Scene } from "./game.js" */

/** @typedef {Partial<Record<Dimension, Standing | null>>} Standings */
/** @typedef {ReturnType<typeof useProfile>} Profile */

const t = translator({
  unranked: { en: "Not ranked", zh: "未上榜" },
  on: { en: "In the periods of {day}", zh: "{day}所在周期的排名" },
  id: { en: "ID", zh: "ID" },
  tier: { en: "No. {rank} of {total} in this tier", zh: "本段位 {total} 人中第 {rank} 名" },
  aheadOf: { en: "Ahead of {percentile}% of players", zh: "超过 {percentile}% 的玩家" },
});

/**
 * A player's standing in each dimension, on the date on show.
 * @param {Scene} scene
 * @param {string | undefined} userId
 * @param {string} [region]
 */
export function useProfile({ game, date }, userId, region) {
  const query = { user_id: userId, date, region };
  const { data, error } = useData(ladder.me.bind(ladder), userId ? [game.game_id, query] : null);
  const { standing } = useFeed();
  const isPushed = data && standing && standing.user_id === userId && !date && !region;
  /** @type {Standings | undefined} */
  const dimensions = isPushed
    ? { ...data.dimensions, [standing.dimension]: standing }
    : data?.dimensions;
  return { dimensions, error };
}

/**
 * A player's rank in each dimension, and how it has moved.
 * @param {{scene: Scene, userId: string, profile: Profile}} props
 */
export function Ranks({ scene, userId, profile: { dimensions, error } }) {
  if (!dimensions)
    return html`<p class="hint" role="status">${error?.message ?? common("loading")}</p>`;
  const shown = dimensions[scene.dimension];
  return html`
    ${scene.date && html`<p class="hint">${t("on", { day: formatPeriod("daily", { first_day: scene.date, last_day: scene.date }) })}</p>`}
    <dl class="ranks">
      ${scene.game.dimensions.map((dimension) => html`<${Rank} dimension=${dimension} standing=${dimensions[dimension]} />`)}
    </dl>
    ${
      shown &&
      html`<p class="hint cluster">
        ${
          shown.tier
            ? html`<span class="badge tier">${shown.tier}</span>
                ${t("tier", { rank: shown.tier_rank ?? 0, total: shown.tier_total ?? 0 })}`
            : t("aheadOf", { percentile: shown.percentile })
        }
      </p>`
    }
    <${Trend} ...${{ scene, userId, dimensions }} />
  `;
}

/** @param {{dimension: Dimension, standing?: Standing | null}} props */
function Rank({ dimension, standing }) {
  return html`
    <div class=${classes(standing && (metal(standing.rank) ?? "ranked"))}>
      <dt>${dimensionName(dimension)}</dt>
      <dd>
        <strong>${formatNumber(standing?.rank)}</strong>${" "}
        <small>${standing ? common("outOf", { total: standing.total }) : t("unranked")}</small>
      </dd>
    </div>
  `;
}

/**
 * Any player, as picked from a board or looked up.
 * @param {{scene: Scene, player: Person, onLeave: () => void}} props
 */
export function PlayerCard({ scene, player, onLeave }) {
  const { user_id: userId } = player;
  const profile = useProfile(scene, userId);
  const standing = profile.dimensions?.[scene.dimension];
  const region = profile.dimensions?.alltime?.region;
  const about = [groupsOf(player), region && scene.site.places?.nameOf(region)]
    .filter(Boolean)
    .join(" · ");
  const around = { ...EVERYONE, scope: "", around: userId };
  const leave = () => {
    onLeave();
    scene.site.open(null);
  };
  return html`
    <p class="hint">${about && `${about} · `}${t("id")} <code>${userId}</code></p>
    <${Ranks} ...${{ scene, userId, profile }} />
    <div class="cluster actions">
      ${standing && html`<${Link} class="button" to=${around} onFollow=${leave}>${common("showMe")}<//>`}
      ${friends && html`<${friends.FriendButton} scene=${scene} userId=${userId} />`}
    </div>
  `;
}
