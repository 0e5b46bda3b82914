// Any board of any round, as the players see it.
import { readPage, readRules } from "../lib/game.js";
import { translator } from "../lib/i18n.js";
import { dimensionName, periodName, seasonTimes } from "../lib/periods.js";
import { Finality, pastRound, roundOptions } from "../lib/rounds.js";
import { can } from "../lib/server.js";
import { html, useState } from "../lib/ui.js";
import { Field } from "./form.js";
import { Loaded, useLoad } from "./loading.js";
import { Pager } from "./pager.js";
import { StandingsTable } from "./standings.js";

/** @import { Page, Period } from "../lib/game.js" */
/** @import { DatedPeriod, Dimension, Game } from "../lib/types.js" */
/** @import { Desk } from "./types.js" */

/** @typedef {ReturnType<typeof useBoardChoice>} Choice */

const t = translator({
  round: { en: "Results of", zh: "查看轮次" },
  board: { en: "Board", zh: "榜单" },
  earlier: { en: "Earlier", zh: "上一期" },
  later: { en: "Later", zh: "下一期" },
  empty: { en: "Nobody is ranked on this board.", zh: "此榜上没有人。" },
  frozen: {
    en: "The board is frozen. This is the table that the players see.",
    zh: "已封榜，这里显示的是选手看到的排名。",
  },
});

const PAGE_SIZE = 10;

/**
 * A round with its rules, and one of that round's dimensions.
 * @param {Desk} desk
 * @param {Dimension} [initial] without one, the first that the round has
 */
export function useBoardChoice(desk, initial) {
  const [askedRound, chooseRound] = useState("");
  const [askedDimension, chooseDimension] = useState(initial);
  const round = pastRound(desk.game, askedRound);
  const past = useLoad(desk, readRules, round ? [desk.game.game_id, round] : null);
  /** @type {{data?: Game, error?: Error}} */
  const rules = round ? past : { data: desk.game };
  /** @type {Dimension[]} */
  const dimensions = can("periods") ? (rules.data ?? desk.game).dimensions : ["alltime"];
  const dimension = dimensions.find((each) => each === askedDimension) ?? dimensions[0];
  return { round, rules, dimension, dimensions, chooseRound, chooseDimension };
}

/**
 * Offers only what there is a choice of.
 * @param {{desk: Desk, choice: Choice}} props
 */
export function BoardChoice({ desk: { game }, choice }) {
  const { round, dimension, dimensions, chooseRound, chooseDimension } = choice;
  const hasRounds = game.round > 1;
  const hasPeriods = dimensions.length > 1;
  if (!hasRounds && !hasPeriods) return null;
  const rounds = html`
    <${Field} as="select" label=${t("round")} value=${round ?? ""} onValue=${chooseRound}>
      ${roundOptions(game)}
    <//>
  `;
  const boards = html`
    <${Field} as="select" label=${t("board")} value=${dimension} onValue=${chooseDimension}>
      ${dimensions.map((each) => html`<option value=${each}>${dimensionName(each)}</option>`)}
    <//>
  `;
  return html`<div class="pair">${hasRounds && rounds}${hasPeriods && boards}</div>`;
}

/**
 * The chosen board, from whose latest period one can step back.
 * @param {{desk: Desk, choice: Choice}} props
 */
export function ChosenBoard({ desk, choice: { round, dimension, rules } }) {
  /** @param {Game} game */
  const draw = (game) =>
    html`<${Stepped} key="${round} ${dimension}" ...${{ desk, game, round, dimension }} />`;
  return html`<${Loaded} reading=${{ shown: rules.data, error: rules.error }}>${draw}<//>`;
}

/** @param {{desk: Desk, game: Game, round?: number, dimension: Dimension}} props */
function Stepped({ desk, game, round, dimension }) {
  const [period, show] = useState(/** @type {string | undefined} */ (undefined));
  return html`<${PeriodTable}
    ...${{ desk, game }}
    period=${{ round, dimension, period }}
    onStep=${show}
  />`;
}

/**
 * One period's table, and whether it is final.
 * @param {object} props
 * @param {Desk} props.desk
 * @param {Game} props.game the rules of the period's round
 * @param {Period} props.period
 * @param {(label: string) => void} [props.onStep] shows a neighbouring period
 */
export function PeriodTable({ desk, game, period, onStep }) {
  const [offset, setOffset] = useState(0);
  const table = useLoad(desk, readPage, [game.game_id, { ...period, offset }, PAGE_SIZE]);
  const isAllTime = period.dimension === "alltime";
  // A season that cannot be stepped from is named by its card.
  const isNamed = !isAllTime && (onStep || period.dimension !== "season");

  /** @type {(words: "earlier" | "later", label?: string) => unknown} */
  function step(words, label) {
    const take = () => {
      if (!label) return;
      setOffset(0);
      onStep?.(label);
    };
    return html`<button type="button" class="button small" aria-disabled=${!label} onClick=${take}>
      ${t(words)}
    </button>`;
  }

  /** @param {Page & DatedPeriod} page */
  function draw(page) {
    const { entries, total, view, previous_period, next_period } = page;
    const name = isAllTime ? dimensionName("alltime") : periodName(page);
    return html`
      <div class="cluster">
        ${isNamed && html`<strong>${name}</strong>`}
        <${Finality} table=${page} />
        ${onStep && !isAllTime && html`<span class="cluster end grow">${step("earlier", previous_period)}${step("later", next_period)}</span>`}
      </div>
      ${page.dimension === "season" && html`<p class="hint">${seasonTimes(page)}</p>`}
      ${game.frozen && html`<p class="notice">${t("frozen")}</p>`}
      ${
        total === 0
          ? html`<p class="empty">${t("empty")}</p>`
          : html`<${StandingsTable}
              ...${{ desk, game, entries }}
              label=${name}
              prizes=${isAllTime ? game.prizes : 0}
            />`
      }
      <${Pager} offset=${view.offset} total=${total} size=${PAGE_SIZE} turnTo=${setOffset} />
    `;
  }

  return html`<${Loaded} reading=${table}>${draw}<//>`;
}
