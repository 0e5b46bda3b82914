import { BoardTable } from "../lib/board.js";
import { useBoard } from "../lib/board-page.js";
import { html, useEffect, useState } from "../lib/ui.js";
import { t } from "./words.js";

/** @import { BoardPage } from "../lib/board-page.js" */
/** @import { Contest } from "../lib/contest.js" */

export const PAGE_SIZE = 50;

/** @typedef {ReturnType<typeof usePagedBoard>} PagedBoard */

/**
 * The board in pages, which scrolls to the right spot once the page asked for has arrived.
 * @param {Contest} contest
 */
export function usePagedBoard(contest) {
  const board = useBoard(contest, PAGE_SIZE);
  const [target, setTarget] = useState(/** @type {"top" | "mine" | null} */ (null));
  const { asked, data } = board;
  const hasArrived = data?.offset === asked.offset && data.department === asked.department;
  useEffect(() => {
    if (!target || !hasArrived) return;
    if (target === "top") document.querySelector(".standings")?.scrollIntoView();
    else document.querySelector(".board .mine")?.scrollIntoView({ block: "center" });
    setTarget(null);
  }, [target, hasArrived]);

  return {
    ...board,
    /** @param {number} offset */
    showFrom(offset) {
      board.turnTo({ ...asked, offset });
      setTarget("top");
    },
    /** @param {number} rank */
    showOwn(rank) {
      board.turnTo({ department: "", offset: rank - 1 - ((rank - 1) % PAGE_SIZE) });
      setTarget("mine");
    },
  };
}

/** @param {{contest: Contest, board: PagedBoard, page: BoardPage, ownId?: string}} props */
export function Standings({ contest, board, page, ownId }) {
  const { entries, offset, department, total } = page;
  /** @param {string} chosen */
  const filter = (chosen) => board.turnTo({ offset: 0, department: chosen });
  return html`
    <section class="standings stack">
      <div class="cluster spread">
        <h2>${t("board")}</h2>
        <${Filter}
          department=${board.asked.department}
          offered=${contest.game?.departments}
          ranked=${page.departments}
          onChoose=${filter}
        />
      </div>
      ${
        total === 0
          ? html`<p class="empty">${t(department ? "emptyDepartment" : "empty")}</p>`
          : html`<${BoardTable}
              key="${offset} ${department}"
              ...${{ entries, contest, ownId }}
              arrows=${Boolean(contest.Live)}
            />`
      }
      ${total > PAGE_SIZE && html`<${Pager} page=${page} onTurn=${board.showFrom} />`}
    </section>
  `;
}

/**
 * @param {object} props
 * @param {string} props.department
 * @param {string[]} props.offered
 * @param {BoardPage["departments"]} props.ranked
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

/** @param {{page: {offset: number, total: number}, onTurn: (offset: number) => void}} props */
export function Pager({ page: { offset, total }, onTurn }) {
  const last = Math.min(offset + PAGE_SIZE, total);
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
    <nav class="pager">
      ${turn("previous", offset - PAGE_SIZE)}
      <span class="hint">${t("range", { first: offset + 1, last, total })}</span>
      ${turn("next", offset + PAGE_SIZE)}
    </nav>
  `;
}
