// A short form over the page.
import { ignoreComposingEnter } from "../lib/browser.js";
import { translator } from "../lib/i18n.js";
import { classes, html, useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { useAction } from "./actions.js";
import { Modal } from "./parts.js";

/** @import { Desk, Toast } from "./types.js" */

const t = translator({ cancel: { en: "Cancel", zh: "取消" } });

/** What a dialog's `run` throws when it finds a mistake itself. */
export class Objection extends Error {
  isRefusal = true;
}

/**
 * A button that opens a dialog, which starts afresh each time.
 * @param {object} props
 * @param {string} props.label
 * @param {string} [props.look] button classes
 * @param {(onClose: () => void) => unknown} props.children draws the dialog
 */
export function DialogButton({ label, look, children }) {
  const [isOpen, setOpen] = useState(false);
  return html`
    <button type="button" class=${classes("button", look)} onClick=${() => setOpen(true)}>
      ${label}
    </button>
    ${isOpen && children(() => setOpen(false))}
  `;
}

/**
 * Closes once `run` has succeeded. A failure is shown inside it, since it covers the toasts.
 * @param {object} props
 * @param {Desk} props.desk
 * @param {string} props.title
 * @param {string} props.answer the label of the button that runs it
 * @param {() => Promise<Toast | void>} props.run
 * @param {() => void} props.onClose
 * @param {unknown} props.children
 */
export function FormDialog({ desk, title, answer, run, onClose, children }) {
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  const [failure, setFailure] = useState(/** @type {Error | null} */ (null));
  const { busy, perform } = useAction(desk, setFailure);
  const close = () => form.current?.closest("dialog")?.close();

  // A page that is left is only hidden, and its dialog would block the next one unseen.
  useLayoutEffect(() => {
    addEventListener("hashchange", close);
    return () => removeEventListener("hashchange", close);
  }, []);

  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    event.stopPropagation(); // It may be drawn inside another form.
    setFailure(null);
    perform(async () => {
      const toast = await run();
      close();
      return toast;
    });
  }

  return html`
    <${Modal} title=${title} onClose=${onClose}>
      <form
        ref=${form}
        class="stack"
        novalidate
        autocomplete="off"
        onSubmit=${submit}
        onKeyDown=${ignoreComposingEnter}
      >
        ${children} ${failure && html`<p class="field-error" role="alert">${failure.message}</p>`}
        <div class="cluster end">
          <button type="button" class="button" onClick=${close}>${t("cancel")}</button>
          <button class="button primary" aria-busy=${busy}>${answer}</button>
        </div>
      </form>
    <//>
  `;
}
