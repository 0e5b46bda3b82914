// The `tiers` capability: a board's score bands.
import { api } from "../../lib/api.js";
import { formatScore } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { useData } from "../../lib/data.js";
import { html } from "../../lib/ui.js";
import { Link } from "../address.js";

/** @import { View } from "../../lib/game.js" */
/** @import { Scene } from "./game.js" */

const t = translator({
  tiers: { en: "Tiers", zh: "段位" },
  all: { en: "All tiers", zh: "全部段位" },
  from: { en: "{score}+", zh: "{score} 起" },
  players: { en: "{count} players", one: "1 player", zh: "{count} 人" },
});

/**
 * Each tier with its share of the players, as a link to its board.
 * @param {{scene: Scene, view: View}} props
 */
export function TierStrip({ scene: { game, period }, view: { region, tier } }) {
  const path = `/api/games/${game.game_id}/leaderboard/tiers`;
  /** @type {{shown?: {tiers: {name: string, min_score: number, count: number}[], total: number}}} */
  const { shown: data } = useData(api, [path, { query: { ...period, region } }]);
  if (!data) return html`<div class="tiers" />`;
  const bands = data.tiers.map(
    ({ name, min_score, count }) => html`
      <${Link}
        key=${name}
        to=${{ tier: name }}
        current=${name === tier}
        style=${{ "--share": count / (data.total || 1) }}
      >
        <span
          ><b><bdi>${name}</bdi></b
          >${" "} <small>${t("from", { score: formatScore(game, min_score) })}</small></span
        >
        <small>${t("players", { count })}</small>
      <//>
    `,
  );
  return html`
    <nav class="tiers" aria-label=${t("tiers")}>
      <${Link} to=${{ tier: "" }} current=${!tier}>
        <b>${t("all")}</b> <small>${t("players", { count: data.total })}</small>
      <//>
      ${bands}
    </nav>
  `;
}
