// A plain table that scrolls, and a list that is cut short.
import { translator } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { listOf } from "./parts.js";

const t = translator({ others: { en: "{count} more", zh: "另外 {count} 个" } });

/** @param {{label: string, headings: string[], rows: unknown[][]}} props */
export function SheetTable({ label, headings, rows }) {
  return html`
    <div class="sheet" tabindex="0" role="group" aria-label=${label}>
      <table class="table">
        <thead>
          <tr>
            ${headings.map((heading) => html`<th>${heading}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            (cells) =>
              html`<tr>
                ${cells.map((cell) => html`<td>${cell}</td>`)}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>
  `;
}

/**
 * "A, B and 7 more".
 * @param {string[]} items
 * @param {number} [shown]
 */
export function someOf(items, shown = 10) {
  if (items.length <= shown) return listOf(items);
  return listOf([...items.slice(0, shown), t("others", { count: items.length - shown })]);
}
