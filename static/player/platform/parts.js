import { ignoreComposingEnter } from "../../lib/browser.js";
import { translator } from "../../lib/i18n.js";
import { html, useEffect, useId, useLayoutEffect, useRef, useState } from "../../lib/ui.js";

/** @import { ApiError } from "../../lib/api.js" */

const t = translator({
  yourId: { en: "Your ID", zh: "你的 ID" },
  copy: { en: "Copy", zh: "复制" },
  copied: { en: "Copied", zh: "已复制" },
  close: { en: "Close", zh: "关闭" },
});

/** @param {string} query */
export function useMedia(query) {
  const [matches, setMatches] = useState(() => matchMedia(query).matches);
  useEffect(() => {
    const media = matchMedia(query);
    media.onchange = () => setMatches(media.matches);
    return () => void (media.onchange = null);
  }, [query]);
  return matches;
}

/**
 * Runs one request at a time, and keeps its refusal.
 * @param {(error: ApiError) => string} [word]
 */
export function useAction(word = (error) => error.message) {
  const [state, setState] = useState(/** @type {{busy?: boolean, error?: ApiError}} */ ({}));
  /** @param {() => unknown} action */
  async function run(action) {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await action();
      setState({});
    } catch (error) {
      setState({ error: /** @type {ApiError} */ (error) });
    }
  }
  const refusal = state.error && html`<p class="field-error" role="alert">${word(state.error)}</p>`;
  return { busy: Boolean(state.busy), refusal, run };
}

/**
 * One line of text and its button.
 * @param {object} props
 * @param {string} props.label
 * @param {string} props.button
 * @param {(text: string) => unknown} props.onSubmit
 * @param {string} [props.initial] what the line holds at first; without it, it empties once sent
 * @param {boolean} [props.primary]
 * @param {string} [props.field] what the API calls the line, if the request has other fields too
 */
export function LineForm({ label, button, onSubmit, initial, primary, field }) {
  const id = useId();
  const [text, setText] = useState(initial ?? "");
  const { busy, refusal, run } = useAction((error) => {
    const isAboutLine = field ? error.field === field : Boolean(error.field);
    return isAboutLine ? error.explain(label) : error.message;
  });
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    run(async () => {
      await onSubmit(text.trim());
      if (initial === undefined) setText("");
    });
  };
  /** @param {{currentTarget: HTMLInputElement}} event */
  const type = (event) => setText(event.currentTarget.value);
  return html`
    <form class="field" onSubmit=${submit} onKeyDown=${ignoreComposingEnter}>
      <label for=${id}>${label}</label>
      <div class="line">
        <input
          id=${id}
          required
          pattern=".*\\S.*"
          autocomplete="off"
          autocapitalize="off"
          value=${text}
          onInput=${type}
        />
        <button class=${primary ? "button primary" : "button"} aria-disabled=${busy}>
          ${button}
        </button>
      </div>
      ${refusal}
    </form>
  `;
}

/** @param {{id: string}} props */
export function OwnId({ id }) {
  return html`<${Copyable} label=${t("yourId")} text=${id} />`;
}

/** @param {{label: string, text: string, look?: string, onCopy?: () => void}} props */
export function Copyable({ label, text, look, onCopy }) {
  const field = useId();
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [isCopied, setIsCopied] = useState(false);
  // A plain-HTTP page on a LAN has no `navigator.clipboard`.
  const copy = () => {
    input.current?.select();
    setIsCopied(document.execCommand("copy"));
  };
  return html`
    <div class="field">
      <label for=${field}>${label}</label>
      <div class="line">
        <input id=${field} ref=${input} class=${look} readonly value=${text} onCopy=${onCopy} />
        <button type="button" class="button" onClick=${copy}>
          ${t(isCopied ? "copied" : "copy")}
        </button>
      </div>
    </div>
  `;
}

/**
 * A modal panel, which on a phone rises from the bottom.
 * @param {{title: string, onClose: () => void, children?: unknown}} props
 */
export function Sheet({ title, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  /** @param {MouseEvent} event */
  const closeOnBackdrop = (event) => event.target === dialog.current && close();
  return html`
    <dialog
      ref=${dialog}
      class="sheet"
      aria-label=${title}
      onClose=${onClose}
      onClick=${closeOnBackdrop}
    >
      <div class="stack">
        <header>
          <h2><bdi>${title}</bdi></h2>
          <button type="button" class="button quiet" onClick=${close}>${t("close")}</button>
        </header>
        ${children}
      </div>
    </dialog>
  `;
}
