import { Figures } from "../admin/parts.js";
import { translator } from "../lib/i18n.js";
import { classes, html, useId } from "../lib/ui.js";

const t = translator({
  up: { en: "Running", zh: "运行中" },
  down: { en: "Down", zh: "已停止" },
});

/**
 * One box of the diagram.
 * @param {object} props
 * @param {string} props.title
 * @param {string} props.purpose
 * @param {"right" | "left" | "up" | "onward"} [props.wire] where its work goes next
 * @param {boolean} [props.up] absent for what cannot fail by itself
 * @param {string} [props.without] what happens while it is down
 * @param {[label: string, value: unknown][]} [props.figures]
 * @param {string} [props.look]
 * @param {unknown} [props.children]
 */
export function Part({ title, purpose, wire, up, without, figures, look, children }) {
  const id = useId();
  const down = up === false;
  return html`
    <section class=${classes("card part", look, down && "down")} aria-labelledby=${id}>
      <header>
        <h2 id=${id}>${title}</h2>
        ${
          up !== undefined &&
          html`<span class="badge ${up ? "good" : "bad"}">${t(up ? "up" : "down")}</span>`
        }
      </header>
      <p class="purpose">${(down && without) || purpose}</p>
      ${figures && html`<${Figures} figures=${figures} />`} ${children}
      ${wire && html`<i class="wire ${wire}" />`}
    </section>
  `;
}
