import { translator } from "../lib/i18n.js";
import { html } from "../lib/ui.js";

const t = translator({
  previous: { en: "Previous", zh: "上一页" },
  next: { en: "Next", zh: "下一页" },
  range: { en: "{first}–{last} of {total}", zh: "{first}–{last} / {total}" },
});

/** @param {{offset: number, total: number, size: number, turnTo: (offset: number) => void}} props */
export function Pager({ offset, total, size, turnTo }) {
  if (total <= size) return null;
  const last = Math.min(offset + size, total);

  /** @type {(label: string, target: number) => unknown} */
  const button = (label, target) => {
    const exists = target >= 0 && target < total;
    const turn = () => exists && turnTo(target);
    return html`<button type="button" class="button small" aria-disabled=${!exists} onClick=${turn}>
      ${label}
    </button>`;
  };

  return html`
    <div class="cluster spread">
      ${button(t("previous"), offset - size)}
      <span class="hint">${t("range", { first: offset + 1, last, total })}</span>
      ${button(t("next"), offset + size)}
    </div>
  `;
}
