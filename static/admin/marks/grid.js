// The table of marks: players down, parts across, and a box in each cell.
import { formatScore, scoreAsTyped } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { scoreInput, scoresAreTimes } from "../../lib/rules.js";
import { classes, html, useLayoutEffect, useRef } from "../../lib/ui.js";
import { fullName } from "../game.js";
import { PlayerButton } from "../parts.js";

/** @import { Desk, Player } from "../types.js" */
/** @import { Drafts } from "./drafts.js" */

const t = translator({
  who: { en: "Name", zh: "名称" },
  total: { en: "Total", zh: "总分" },
  hidden: { en: "Hidden", zh: "已隐藏" },
  cell: { en: "{who}, {part}", zh: "{who}，{part}" },
});

/** @param {{desk: Desk, drafts: Drafts, players: Player[], parts: string[]}} props */
export function Grid({ desk, drafts, players, parts }) {
  /** @param {Player} player */
  const row = (player) => html`
    <tr key=${player.user_id}>
      <th scope="row">
        <${PlayerButton} desk=${desk} person=${player} />
        ${player.hidden && html`<span class="badge warn">${t("hidden")}</span>`}
      </th>
      ${parts.map((part) => html`<${Cell} key=${part} ...${{ desk, drafts, player, part }} />`)}
      <td class="total">${formatScore(desk.game, player.score)}</td>
    </tr>
  `;

  return html`
    <div class=${classes("sheet marks", scoresAreTimes(desk.game) && "of-times")}>
      <table>
        <thead>
          <tr>
            <th scope="col">${t("who")}</th>
            ${parts.map((part) => html`<th scope="col" title=${part}>${part}</th>`)}
            <th scope="col" class="total">${t("total")}</th>
          </tr>
        </thead>
        <tbody>
          ${players.map(row)}
        </tbody>
      </table>
    </div>
  `;
}

/** @param {{desk: Desk, drafts: Drafts, player: Player, part: string}} props */
function Cell({ desk, drafts, player, part }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const draft = drafts.of(player, part);
  const stored = scoreAsTyped(desk.game, player.parts?.[part]?.score);
  const state = draft?.state ?? (drafts.wasSaved(player, part) ? "saved" : undefined);

  // A mark that arrives under the caret is selected, so that typing replaces it and does not add to it.
  const shownBefore = useRef("");
  const shown = draft?.text ?? stored;
  useLayoutEffect(() => {
    const hasArrived = !draft && shown !== shownBefore.current;
    if (hasArrived && document.activeElement === input.current) input.current?.select();
    shownBefore.current = shown;
  }, [shown]);

  /** @param {...string} states those in which the cell's draft is to be saved */
  function saveIf(...states) {
    const latest = drafts.of(player, part);
    if (latest && states.includes(latest.state)) drafts.save(desk, latest);
  }

  /** @param {KeyboardEvent & {currentTarget: HTMLInputElement}} event */
  function press(event) {
    if (event.isComposing || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape" && draft) drafts.discard(draft);
    if (event.key === "Enter") saveIf("typing", "waiting", "refused", "kept");
    const target = neighbour(event);
    if (!target) return;
    event.preventDefault();
    target.focus();
  }

  return html`
    <td data-state=${state}>
      <input
        ref=${input}
        aria-label=${t("cell", { who: fullName(player), part })}
        aria-invalid=${state === "refused"}
        aria-busy=${state === "saving" || state === "waiting"}
        autocomplete="off"
        enterkeyhint="next"
        inputmode=${scoreInput(desk.game).inputmode}
        value=${shown}
        onFocus=${() => input.current?.select()}
        onInput=${() => drafts.type(desk, player, part, input.current?.value ?? "")}
        onKeyDown=${press}
        onBlur=${() => saveIf("typing")}
      />
    </td>
  `;
}

/**
 * The box that a key leads to. Enter goes down a column and on to the top of the next. Left and right
 * leave a box only when the caret has nowhere to go in it.
 * @param {KeyboardEvent & {currentTarget: HTMLInputElement}} event
 */
function neighbour({ key, shiftKey, currentTarget: box }) {
  const rows = [...(box.closest("tbody")?.rows ?? [])];
  const boxes = rows.map((row) => [...row.querySelectorAll("input")]);
  const row = boxes.findIndex((line) => line.includes(box));
  const column = boxes[row].indexOf(box);
  if (key === "Enter") {
    const turn = column * rows.length + row + (shiftKey ? -1 : 1);
    return boxes[turn % rows.length]?.[Math.floor(turn / rows.length)];
  }
  if (shiftKey) return undefined;
  if (key === "ArrowDown") return boxes[row + 1]?.[column];
  if (key === "ArrowUp") return boxes[row - 1]?.[column];
  if (key === "ArrowLeft" && box.selectionStart === 0) return boxes[row][column - 1];
  if (key === "ArrowRight" && box.selectionEnd === box.value.length) return boxes[row][column + 1];
  return undefined;
}
