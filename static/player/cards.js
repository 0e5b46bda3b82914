import { groupsOf, metal } from "../lib/board.js";
import { formatDuration, formatNumber, formatScore } from "../lib/format.js";
import { scoreLabel } from "../lib/rules.js";
import { classes, html } from "../lib/ui.js";
import { AskFirst } from "./ask.js";
import { t } from "./words.js";

/** @import { ApiError } from "../lib/api.js" */
/** @import { Game, Standing, Stats } from "../lib/types.js" */
/** @import { Identity, Player } from "./identity.js" */

/**
 * @param {object} props
 * @param {Player} props.player
 * @param {{standing?: Standing | null, error?: ApiError}} props.own
 * @param {Game} props.game
 * @param {number} [props.round] a past one
 * @param {(offset: number) => void} props.onShow
 * @param {Identity} props.identity
 */
export function MyRank({ player, own: { standing, error }, game, round, onShow, identity }) {
  const unranked = round ? "unrankedPast" : game.frozen ? "unrankedFrozen" : "unranked";
  const person = standing ?? player;
  return html`
    <section class=${classes("card my-rank", metal(standing?.rank ?? 0))} aria-label=${t("myRank")}>
      <div class="my-name">
        <h2 class="hint">${t("myRank")}</h2>
        <p><bdi class="name">${person.name}</bdi> <bdi class="muted">${groupsOf(person)}</bdi></p>
      </div>
      ${
        standing
          ? html`<${StandingFigures} game=${game} standing=${standing} />`
          : html`<p class="my-figures muted">
              ${standing === null ? t(unranked) : error?.message}
            </p>`
      }
      <div class="my-actions">
        ${
          standing &&
          html`<button
            type="button"
            class="button quiet small"
            onClick=${() => onShow(standing.offset)}
          >
            ${t("showMe")}
          </button>`
        }
        <${NotMe} identity=${identity} />
      </div>
    </section>
  `;
}

/** @param {{identity: Identity}} props */
export function NotMe({ identity }) {
  if (identity.staff) return null; // They sign out instead.
  return html`<${AskFirst}
    label=${t("notMe")}
    warning=${identity.invited && t("losesLink")}
    confirm=${t("forgetLink")}
    onConfirm=${identity.forget}
  />`;
}

/** @param {{game: Game, standing: Standing}} props */
function StandingFigures({ game, standing }) {
  const { rank, total, score, time_spent, percentile, department_rank } = standing;
  return html`
    <p class="my-place">
      <strong>${formatNumber(rank)}</strong> <span class="hint">${t("outOf", { total })}</span>
    </p>
    <dl class="my-figures figures">
      <${Figure} label=${scoreLabel(game)} value=${formatScore(game, score)} />
      ${Boolean(time_spent) && html`<${Figure} label=${t("timeSpent")} value=${formatDuration(time_spent)} />`}
      <${Figure} label=${t("aheadOf")} value="${formatNumber(percentile)}%" />
      ${
        Boolean(department_rank) &&
        html`<${Figure} label=${t("inDepartment")} value=${formatNumber(department_rank)} />`
      }
    </dl>
  `;
}

/** @param {{game: Game, stats: Stats}} props */
export function Statistics({ game, stats }) {
  const names = /** @type {const} */ (["average", "median", "highest", "lowest"]);
  const figures = names.map(
    (name) => html`<${Figure} label=${t(name)} value=${formatScore(game, stats[name])} />`,
  );
  return html`
    <section class="card" aria-label=${t("statistics")}>
      <dl class="figures">
        <${Figure} label=${t("participants")} value=${formatNumber(stats.participants)} />${figures}
      </dl>
    </section>
  `;
}

/** @param {{label: string, value: string}} props */
function Figure({ label, value }) {
  return html`
    <div>
      <dt>${label}</dt>
      <dd>${value}</dd>
    </div>
  `;
}
