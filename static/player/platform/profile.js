import { ladder } from "../../lib/api.js";
import { groupsOf, metal } from "../../lib/board.js";
import { formatNumber } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { dimensionName, periodName } from "../../lib/periods.js";
import { useData, useFeed } from "../../lib/data.js";
import { classes, html } from "../../lib/ui.js";
import { t as common } from "../words.js";
import { EVERYONE, Link } from "../address.js";
import { friends } from "./extras.js";
import { Trend } from "./trend.js";

/** @import { Dimension, Person, Standing } from "../../lib/types.js" */
/** @import { Scene } from "./game.js" */

/** @typedef {Partial<Record<Dimension, Standing | null>>} Standings */
/** @typedef {ReturnType<typeof useProfile>} Profile */

const t = translator({
  unranked: { en: "Not ranked", zh: "未上榜" },
  inRound: { en: "Round {round}", zh: "第 {round} 轮" },
  id: { en: "ID", zh: "ID" },
  tier: { en: "No. {rank} of {total} in this tier", zh: "本段位 {total} 人中第 {rank} 名" },
  aheadOf: { en: "Ahead of {percentile}% of players", zh: "超过 {percentile}% 的玩家" },
});

/**
 * A player's standing in each dimension of the round on show, or only in the earlier period on show.
 * @param {Scene} scene
 * @param {string | undefined} userId
 * @param {string} [region]
 */
export function useProfile({ game, period, isEarlier, isPast }, userId, region) {
  const query = { ...(isEarlier ? period : { round: period.round }), user_id: userId, region };
  const { data, shown, error } = useData(
    ladder.me.bind(ladder),
    userId ? [game.game_id, query] : null,
  );
  const { standing } = useFeed();
  const isPushed = data && standing && standing.user_id === userId && !isPast && !region;
  /** @type {Standings | undefined} */
  const dimensions = isPushed
    ? { ...data.dimensions, [standing.dimension]: standing }
    : data?.dimensions;
  // It outlasts a step to another period, so that the cards of their groups do not blink.
  const member = dimensions?.alltime ?? shown?.dimensions[period.dimension];
  return { dimensions, member, error };
}

/**
 * A player's rank in each dimension, and how it has moved.
 * @param {{scene: Scene, userId: string, profile: Profile}} props
 */
export function Ranks({ scene, userId, profile: { dimensions, error } }) {
  if (!dimensions)
    return html`<p class="hint" role="status">${error?.message ?? common("loading")}</p>`;
  const { game, period, isEarlier } = scene;
  const shown = dimensions[period.dimension];
  const listed = game.dimensions.filter((dimension) => dimension in dimensions);
  const when = [
    period.round && t("inRound", { round: period.round }),
    isEarlier && scene.shown && periodName(scene.shown),
  ].filter(Boolean);
  return html`
    ${when.length > 0 && html`<p class="hint">${when.join(" · ")}</p>`}
    <dl class="ranks">
      ${listed.map((dimension) => html`<${Rank} dimension=${dimension} standing=${dimensions[dimension]} />`)}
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
    ${!period.round && html`<${Trend} ...${{ scene, userId, dimensions }} />`}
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
  const standing = profile.dimensions?.[scene.period.dimension];
  const region = (profile.dimensions?.alltime ?? standing)?.region;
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
