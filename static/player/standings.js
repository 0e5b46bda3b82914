import { BoardTable } from "../lib/board.js";
import { QUIZ, useTable } from "../lib/game.js";
import { kindName } from "../lib/groups.js";
import { Finality } from "../lib/rounds.js";
import { html, useEffect, useState } from "../lib/ui.js";
import { Pending } from "./frame.js";
import { t } from "./words.js";

/** @import { View } from "../lib/game.js" */
/** @import { Game, Group, GroupKind } from "../lib/types.js" */

export const PAGE_SIZE = 50;

/** @typedef {ReturnType<typeof usePagedBoard>} PagedBoard */

/**
 * The quiz's board in pages, which scrolls to the right spot once the page asked for has arrived.
 * @param {number} [round] a past one, which stays the same for as long as the component is drawn
 */
export function usePagedBoard(round) {
  /** @type {View} */
  const everyone = { round, dimension: "alltime", offset: 0 };
  const [view, setView] = useState(everyone);
  const [target, setTarget] = useState(/** @type {"top" | "mine" | null} */ (null));
  const board = useTable(QUIZ, view, PAGE_SIZE);

  const hasArrived = Boolean(board.data);
  useEffect(() => {
    if (!target || !hasArrived) return;
    if (target === "top") document.querySelector(".standings")?.scrollIntoView();
    else document.querySelector(".board .mine")?.scrollIntoView({ block: "center" });
    setTarget(null);
  }, [target, hasArrived]);

  const isPastTheEnd = view.offset > 0 && board.data?.entries.length === 0;
  useEffect(() => void (isPastTheEnd && setView({ ...view, offset: 0 })), [isPastTheEnd]);

  return {
    ...board,
    view,
    /** @param {string} department */
    filter: (department) => setView({ ...everyone, department: department || undefined }),
    /** @type {(kind: GroupKind, name: string) => void} */
    showMembers(kind, name) {
      setView({ ...everyone, [kind]: name });
      setTarget("top");
    },
    /** @param {number} offset */
    showFrom(offset) {
      setView({ ...view, offset });
      setTarget("top");
    },
    /** @param {number} offset of the player's row. In a shared tie, their rank may be pages before it. */
    showOwn(offset) {
      setView({ ...everyone, offset: offset - (offset % PAGE_SIZE) });
      setTarget("mine");
    },
  };
}

/** @param {{game: Game, board: PagedBoard, departments: Group[], ownId?: string}} props */
export function Standings({ game, board, departments, ownId }) {
  return html`
    <section class="standings stack">
      <div class="cluster spread">
        <div class="cluster">
          <h2>${t("board")}</h2>
          <${Finality} table=${board.shown} />
        </div>
        ${
          !board.view.team &&
          html`<${Filter}
            department=${board.view.department ?? ""}
            offered=${departments.length > 0 ? game.departments : []}
            ranked=${departments}
            onChoose=${board.filter}
          />`
        }
      </div>
      <${TeamHeading} team=${board.view.team} onLeave=${() => board.filter("")} />
      <${Rows} ...${{ game, board, ownId }} />
    </section>
  `;
}

/** @param {{game: Game, board: PagedBoard, ownId?: string}} props */
function Rows({ game, board, ownId }) {
  if (!board.shown) return html`<${Pending} error=${board.error} />`;
  const { entries, total, view } = board.shown;
  if (total === 0) {
    return html`<p class="empty">${emptyBoard(view)}</p>`;
  }
  return html`
    <${BoardTable} key=${JSON.stringify(view)} ...${{ entries, game, ownId }} />
    ${total > PAGE_SIZE && html`<${Pager} page=${{ ...view, total }} onTurn=${board.showFrom} />`}
  `;
}

/** @param {View} view */
export function emptyBoard({ round, dimension, date, period, department, team }) {
  if (round || date || period) return t(dimension === "alltime" ? "emptyRound" : "emptyPeriod");
  if (team) return t("emptyTeam");
  return t(department ? "emptyDepartment" : "empty");
}

/**
 * Says whose members a board shows. Teams may be too many for the filter.
 * @param {{team?: string, onLeave: () => void}} props
 */
export function TeamHeading({ team, onLeave }) {
  if (!team) return null;
  return html`
    <div class="cluster spread">
      <h3><span class="muted">${kindName("team")}</span> <bdi>${team}</bdi></h3>
      <button type="button" class="button small" onClick=${onLeave}>${t("showEveryone")}</button>
    </div>
  `;
}

/**
 * @param {object} props
 * @param {string} props.department
 * @param {string[]} props.offered
 * @param {Group[]} props.ranked
 * @param {(department: string) => void} props.onChoose
 */
export function Filter({ department, offered, ranked, onChoose }) {
  // Sorted by name, so that the options keep their places while the ranks change.
  const others = ranked.map(({ name }) => name).sort(new Intl.Collator("zh").compare);
  const names = [...new Set([...offered, ...others, department])].filter(Boolean);
  if (names.length === 0) return null;
  /** @param {{currentTarget: HTMLSelectElement}} event */
  const choose = (event) => onChoose(event.currentTarget.value);
  return html`
    <select aria-label=${t("filter")} value=${department} onChange=${choose}>
      <option value="">${t("everyone")}</option>
      ${names.map((name) => html`<option key=${name} value=${name}>${name}</option>`)}
    </select>
  `;
}

/**
 * @param {object} props
 * @param {{offset: number, total: number}} props.page
 * @param {number} [props.size]
 * @param {"range" | "groupRange"} [props.range] the words for what is on show
 * @param {(offset: number) => void} props.onTurn
 */
export function Pager({ page: { offset, total }, size = PAGE_SIZE, range = "range", onTurn }) {
  const last = Math.min(offset + size, total);
  /**
   * @param {"previous" | "next"} label
   * @param {number} to
   */
  const turn = (label, to) => html`
    <button
      type="button"
      class="button"
      disabled=${to < 0 || to >= total}
      onClick=${() => onTurn(to)}
    >
      ${t(label)}
    </button>
  `;
  return html`
    <nav class="pager" aria-label=${t(range === "range" ? "pages" : "groupPages")}>
      ${turn("previous", offset - size)}
      <span class="hint">${t(range, { first: offset + 1, last, total })}</span>
      ${turn("next", offset + size)}
    </nav>
  `;
}
