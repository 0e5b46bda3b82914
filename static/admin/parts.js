// Small pieces that several tools draw.
import { locale, translator } from "../lib/i18n.js";
import { identifiesByName } from "../lib/rules.js";
import { html, useEffect, useId, useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { nameOf } from "./game.js";

/** @import { Person } from "../lib/types.js" */
/** @import { Desk } from "./types.js" */

const t = translator({
  copy: { en: "Copy", zh: "复制" },
  copied: { en: "Copied", zh: "已复制" },
  copyFailed: {
    en: "The browser refused to copy. The text is selected: copy it yourself.",
    zh: "浏览器不允许自动复制。内容已选中，请手动复制。",
  },
  more: { en: "Show more", zh: "显示更多" },
});

const ICONS = {
  overview: "M5 20v-8M12 20V4M19 20V9",
  setup:
    "M4 7h9m4 0h3M4 17h3m4 0h9M13 7a2 2 0 1 0 4 0 2 2 0 1 0-4 0M7 17a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
  marks: "M4 4h16v16H4zM4 10h16M4 15h16M10 4v16",
  corrections: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  files: "M8 19V5M4 9l4-4 4 4M16 5v14M12 15l4 4 4-4",
  finish: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
  ranking: "M4 6h16M4 12h11M4 18h6",
  history: "M4 6h16v14H4zM4 10h16M8 3v4M16 3v4",
  games: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  register: "M12 5v14M5 12h14",
  keys: "M4 16a4 4 0 1 0 8 0 4 4 0 1 0-8 0M11 13l9-9M16 8l3 3",
  webhooks: "M21 3L3 10l7 4 4 7zM10 14L21 3",
  users: "M8 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M4 21c0-4 4-6 8-6s8 2 8 6",
  trail: "M6 3h12v18H6zM9 8h6M9 12h6M9 16h3",
  monitor: "M3 12h4l3-7 4 14 3-7h4",
  checks: "M12 3l8 3v6c0 5-4 8-8 9-4-1-8-4-8-9V6zM9 12l2 2 4-4",
  review: "M4 11a7 7 0 1 0 14 0 7 7 0 1 0-14 0M16 16l5 5",
  scale: "M12 3l9 5-9 5-9-5zM3 12l9 5 9-5M3 16l9 5 9-5",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  switch: "M8 9l4-4 4 4M8 15l4 4 4-4",
  upload: "M12 15V4M8 8l4-4 4 4M4 15v5h16v-5",
  download: "M12 4v11M8 11l4 4 4-4M4 15v5h16v-5",
  external: "M14 4h6v6M20 4l-9 9M10 6H4v14h14v-6",
  done: "M5 13l4 4L19 7",
  close: "M6 6l12 12M18 6L6 18",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {{name: IconName}} props */
export function Icon({ name }) {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d=${ICONS[name]} />
  </svg>`;
}

export function Brand() {
  const icon = new URL("../styles/icon.svg", import.meta.url).href;
  return html`<span class="brand"><img src=${icon} alt="" />Ladder</span>`;
}

/** @param {string} title */
export function useTitle(title) {
  useEffect(() => {
    document.title = `${title} · Ladder`;
  }, [title]);
}

/** @param {{title: string, hint?: string, aside?: unknown, children: unknown}} props */
export function Card({ title, hint, aside, children }) {
  const id = useId();
  return html`
    <section class="card stack" aria-labelledby=${id}>
      <header>
        <div class="cluster spread">
          <h2 id=${id}>${title}</h2>
          ${aside}
        </div>
        ${hint && html`<p class="hint">${hint}</p>`}
      </header>
      ${children}
    </section>
  `;
}

/**
 * A dialog that is open for as long as it is drawn.
 * @param {{title: string, onClose: () => void, children: unknown}} props
 */
export function Modal({ title, onClose, children }) {
  const id = useId();
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return html`
    <dialog ref=${dialog} aria-labelledby=${id} onClose=${onClose}>
      <div class="stack">
        <h2 id=${id}>${title}</h2>
        ${children}
      </div>
    </dialog>
  `;
}

/**
 * A name, and what tells it from a namesake: their groups, and their id where that is needed.
 * @param {{person: Person & {namesake?: boolean, showsId?: boolean}, byName: boolean}} props
 */
export function Who({ person, byName }) {
  const name = nameOf(person);
  const needsId = byName ? person.namesake || person.showsId : person.user_id !== name;
  const detail = [person.department, person.team, needsId && person.user_id]
    .filter(Boolean)
    .join(" · ");
  return html`
    <span class="person">
      <bdi>${name}</bdi>
      ${detail && html`<bdi class="hint">${detail}</bdi>`}
    </span>
  `;
}

/**
 * A link to a new tab. Without `noopener` that tab would inherit this one's token.
 * @param {{href: string, class?: string, children: unknown}} props
 */
export function NewTabLink({ children, ...attributes }) {
  return html`<a target="_blank" rel="noopener" ...${attributes}>
    ${children}<${Icon} name="external" />
  </a>`;
}

/** @param {{onClick: () => void}} props */
export function ShowMore({ onClick }) {
  return html`<button type="button" class="button quiet" onClick=${onClick}>${t("more")}</button>`;
}

/** @param {{desk: Desk, label: string, text: string}} props */
export function Copyable({ desk, label, text }) {
  const rows = text.split("\n").length;
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [copied, setCopied] = useState(false);

  /** @param {{currentTarget: HTMLElement}} event */
  function copy({ currentTarget }) {
    field.current?.select();
    // Plain-HTTP pages have no navigator.clipboard.
    if (!document.execCommand("copy")) return desk.say({ text: t("copyFailed"), failed: true });
    currentTarget.focus();
    setCopied(true);
  }

  return html`
    <div class="copyable">
      <${rows > 1 ? "textarea" : "input"}
        readonly
        ref=${field}
        aria-label=${label}
        rows=${rows}
        value=${text}
      />
      <button
        type="button"
        class="button small"
        aria-live="polite"
        onClick=${copy}
        onBlur=${() => setCopied(false)}
      >
        ${t(copied ? "copied" : "copy")}
      </button>
    </div>
  `;
}

/** @param {{figures: [label: string, value: unknown][]}} props */
export function Figures({ figures }) {
  return html`
    <dl class="figures">
      ${figures.map(
        ([label, value]) =>
          html`<div>
            <dt>${label}</dt>
            <dd>${value}</dd>
          </div>`,
      )}
    </dl>
  `;
}

/**
 * "A, B and C".
 * @param {string[]} items
 */
export function listOf(items) {
  return new Intl.ListFormat(locale()).format(items);
}

/**
 * A name that leads to that player's attempts.
 * @param {{desk: Desk, person: Person}} props
 */
export function PlayerButton({ desk, person }) {
  return html`<button type="button" class="player" onClick=${() => desk.inspect(person)}>
    <${Who} person=${person} byName=${identifiesByName(desk.game)} />
  </button>`;
}
