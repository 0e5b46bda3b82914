// Buttons that change something, and the message that says how it went.
import { refresh } from "../lib/data.js";
import { language, translator } from "../lib/i18n.js";
import { classes, html, useEffect, useId, useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { explainConflict, isConflict } from "./conflicts.js";
import { Icon, Modal } from "./parts.js";

/** @import { ApiError } from "../lib/api.js" */
/** @import { Desk, Toast } from "./types.js" */

const t = translator({
  cancel: { en: "Cancel", zh: "取消" },
  type: { en: "Type {word} to confirm", zh: "请输入 {word} 以确认" },
  undo: { en: "Undo", zh: "撤销" },
  undone: { en: "Undone.", zh: "已撤销。" },
  dismiss: { en: "Dismiss", zh: "关闭提示" },
});

const TOAST_LIFETIME = 8000;

/**
 * Runs one piece of work at a time, then reloads the console. Work that succeeds may return a toast.
 * @param {Desk} desk
 * @param {(error: ApiError) => void} [onFailure] a toast unless given
 */
export function useAction(desk, onFailure = (error) => complain(desk, error)) {
  const [busy, setBusy] = useState(false);
  const running = useRef(false);
  // The last attempt got no answer, so it may or may not have been carried out.
  const unanswered = useRef(false);

  /**
   * @param {() => Promise<Toast | void>} work
   * @returns {Promise<boolean>} whether it was done
   */
  async function perform(work) {
    if (running.current) return false;
    running.current = true;
    setBusy(true);
    const isRetry = unanswered.current;
    unanswered.current = false;
    try {
      const toast = await work();
      await refresh();
      desk.say(toast ?? null);
      return true;
    } catch (failure) {
      const error = /** @type {ApiError} */ (failure);
      unanswered.current = !error.isRefusal;
      // A 409 means that the state is not the one on screen.
      if (error.status === 409) await refresh();
      if (isConflict(error)) error.explain = () => explainConflict(error, desk.game, isRetry);
      onFailure(error);
      return false;
    } finally {
      running.current = false;
      setBusy(false);
    }
  }

  return { busy, perform, wasUnanswered: () => unanswered.current };
}

/**
 * @param {Desk} desk
 * @param {Error} error
 */
export function complain(desk, error) {
  desk.say({
    failed: true,
    // Read at each drawing, so that it follows a switch of language.
    get text() {
      return error.message;
    },
  });
}

/**
 * With a `word`, the answer counts only once that has been typed.
 * @typedef {{title: string, text: string, answer: string, word?: string}} Question
 */

/** @typedef {{question?: Question | false, start: () => void}} Press */

/**
 * @param {object} props
 * @param {Desk} props.desk
 * @param {(prepared?: any) => Promise<any>} props.run
 * @param {() => Promise<unknown>} [props.prepare] reads what `run` depends on, at the press and before the question
 * @param {string} [props.done] what to say afterwards
 * @param {(reply: any) => Promise<unknown>} [props.undo] offered with `done`, unless the reply names a change to undo
 * @param {Toast["offer"]} [props.offer]
 * @param {Question | false} [props.confirm] asked first
 * @param {unknown} [props.caution] shown with the question, and kept current while that is open
 * @param {boolean} [props.disabled]
 * @param {string} [props.look] button classes
 * @param {unknown} props.children
 */
export function Action(props) {
  const { desk, run, prepare, done, undo, offer, confirm, caution } = props;
  const { disabled, look, children } = props;
  const { busy, perform, wasUnanswered } = useAction(desk);
  const { ask, dialog } = useQuestion(caution);
  const lastPress = useRef(/** @type {Press | null} */ (null));

  /** @param {unknown} [prepared] */
  const start = (prepared) =>
    perform(async () => {
      const reply = await run(prepared);
      if (!done) return undefined;
      return {
        text: done,
        offer,
        undo: desk.client.undoOf(reply) ?? (undo && (() => undo(reply))),
      };
    });

  /** @param {MouseEvent} event */
  function click(event) {
    // The second half of a double click would land on the opposite action.
    if (disabled || busy || event.detail > 1) return;
    // If the last press got no answer, the page may have moved on because it did arrive. So the same press
    // is made again, which the server can refuse. A new one would do the thing twice.
    const repeats = confirm && lastPress.current?.question && wasUnanswered();
    if (repeats && lastPress.current) follow(lastPress.current);
    else if (prepare) followPrepared(prepare);
    else follow({ question: confirm, start: () => start() });
  }

  /** @param {Press} press */
  function follow(press) {
    lastPress.current = press;
    if (press.question) ask(press.question, press.start);
    else press.start();
  }

  /** @param {() => Promise<unknown>} read */
  async function followPrepared(read) {
    const page = location.hash;
    try {
      const prepared = await read();
      // A question on a page that has been left would block the next one unseen.
      if (location.hash === page) follow({ question: confirm, start: () => start(prepared) });
    } catch (error) {
      complain(desk, /** @type {Error} */ (error));
    }
  }

  // aria-disabled, because a disabled button drops the keyboard's focus.
  return html`
    <button
      type="button"
      class=${classes("button", look)}
      aria-disabled=${Boolean(disabled || busy)}
      aria-busy=${busy}
      onClick=${click}
    >
      ${children}
    </button>
    ${dialog}
  `;
}

/**
 * A question is held as it was asked, with what "yes" does, so that a refresh cannot change its meaning.
 * @param {unknown} [caution] shown with the question
 */
export function useQuestion(caution) {
  const [asked, setAsked] = useState(/** @type {(Question & {onYes: () => void}) | null} */ (null));
  const close = () => setAsked(null);

  // A page that is left is only hidden, and its dialog would block the next one unseen.
  useLayoutEffect(() => {
    if (!asked) return;
    addEventListener("hashchange", close);
    return () => removeEventListener("hashchange", close);
  }, [asked]);

  return {
    /** @type {(question: Question, onYes: () => void) => void} */
    ask: (question, onYes) => setAsked({ ...question, onYes }),
    dialog: asked && html`<${Confirmation} ...${asked} onClose=${close}>${caution}<//>`,
  };
}

/** @param {Question & {onYes: () => void, onClose: () => void, children: unknown}} props */
function Confirmation({ title, text, answer, word = "", onYes, onClose, children }) {
  const id = useId();
  const [typed, setTyped] = useState("");
  /** @param {{currentTarget: HTMLInputElement}} event */
  const type = ({ currentTarget }) => setTyped(currentTarget.value.trim());
  /** @param {{currentTarget: HTMLElement}} event */
  const cancel = ({ currentTarget }) => currentTarget.closest("dialog")?.close();
  return html`
    <${Modal} title=${title} onClose=${onClose}>
      <form method="dialog" class="stack" onSubmit=${onYes}>
        <p class="muted">${text}</p>
        ${children}
        ${
          word &&
          html`<div class="field">
            <label for=${id}>${t("type", { word })}</label>
            <input id=${id} autocomplete="off" autocapitalize="off" onInput=${type} />
          </div>`
        }
        <div class="cluster end">
          <button type="button" class="button" onClick=${cancel}>${t("cancel")}</button>
          <button class="button danger" disabled=${typed !== word}>${answer}</button>
        </div>
      </form>
    <//>
  `;
}

/**
 * Good news goes by itself. A failure stays until it is dismissed or the next action succeeds.
 * @param {{desk: Desk, toast: Toast | null}} props
 */
export function Toaster({ desk, toast }) {
  useEffect(() => {
    if (!toast || toast.failed) return;
    const timer = setTimeout(() => desk.say(null), TOAST_LIFETIME);
    return () => clearTimeout(timer);
  }, [toast]);
  // Good news is already in words, which would be in the other language.
  useEffect(() => () => desk.say((shown) => (shown?.failed ? shown : null)), [language()]);

  return html`
    <div class="toaster" role="status">
      ${
        toast &&
        html`<div class=${classes("notice toast", toast.failed ? "bad" : "good")}>
          <p role=${toast.failed ? "alert" : undefined}>${toast.text}</p>
          ${toast.offer?.(desk)}
          ${
            toast.undo &&
            html`<${Action} desk=${desk} look="small" run=${toast.undo} done=${t("undone")}>
              ${t("undo")}
            <//>`
          }
          <button
            type="button"
            class="button quiet small"
            aria-label=${t("dismiss")}
            onClick=${() => desk.say(null)}
          >
            <${Icon} name="close" />
          </button>
        </div>`
      }
    </div>
  `;
}
