// Choosing a sheet, checking it on the server, and sending it once the preview looks right.
import { translator } from "../../lib/i18n.js";
import { classes, html, useEffect, useLayoutEffect, useRef, useState } from "../../lib/ui.js";
import { Action, useAction } from "../actions.js";
import { isConflict } from "../conflicts.js";
import { Icon } from "../parts.js";
import { SheetTable } from "../sheet.js";
import { isAboutReading, queryOf } from "./choices.js";
import { usePreviews } from "./previews.js";
import { Reading } from "./reading.js";

/** @import { Desk, Toast } from "../types.js" */
/** @import { Choices, Failure, FieldName, Preview, SendSheet, SheetReading } from "./types.js" */

const t = translator({
  drop: {
    en: "or drop it here. You see a preview first.",
    zh: "或将文件拖到这里，导入前可先预览。",
  },
  checking: { en: "Checking {file}…", zh: "正在检查 {file}…" },
  working: {
    en: "Importing {file}… A large file can take a few minutes. Keep this page open.",
    zh: "正在导入 {file}… 大文件可能需要几分钟，请不要关闭本页。",
  },
  preview: { en: "Preview of {file}", zh: "预览：{file}" },
  refused: { en: "Nothing was imported.", zh: "没有导入任何内容。" },
  fix: {
    en: "Correct these lines in {file}, save it, and choose it again.",
    zh: "请在 {file} 中改正以下各行，保存后重新选择。",
  },
  firstLines: { en: "The first {count} are shown.", zh: "这里只列出前 {count} 行。" },
  line: { en: "Line", zh: "行号" },
  cause: { en: "What is wrong", zh: "问题" },
  unanswered: {
    en: "No answer came, so the file may or may not have been imported. Press the button again: nothing is imported twice.",
    zh: "没有收到答复，文件可能已经导入，也可能没有。请再按一次，不会重复导入。",
  },
  outdated: {
    en: "Nothing was imported, because the table has changed since the preview. Check the new preview.",
    zh: "预览之后榜单有了变化，因此没有导入。请核对新的预览。",
  },
  again: { en: "Preview it again", zh: "重新预览" },
  cancel: { en: "Cancel", zh: "取消" },
  undo: { en: "Undo this import", zh: "撤销这次导入" },
  undone: { en: "Undone.", zh: "已撤销。" },
});

/**
 * What differs between a sheet of results and a roster.
 * @template Result
 * @typedef {object} Purpose
 * @property {string} name under which its choices are remembered
 * @property {string} label of the file chooser
 * @property {string} accept
 * @property {FieldName[]} fields
 * @property {boolean} [keepsOthers] whether a column with no field is kept
 * @property {SendSheet<Result>} send
 * @property {(result: Result) => string[]} names of the people in it
 * @property {(preview: Preview<Result>, choose: (change: Choices) => void) => unknown} [options] draws its own choices
 * @property {(result: Result, again: () => void) => unknown} preview
 * @property {(result: Result) => string | false} commitLabel false when there is nothing to do
 * @property {(result: Result, previewNow: () => Promise<Result>) => Promise<boolean>} [isOutdated] asked before sending
 * @property {(result: Result) => Toast} done
 */

/**
 * @template {SheetReading} Result
 * @param {{desk: Desk, purpose: Purpose<Result>}} props
 */
export function SheetUpload({ desk, purpose }) {
  const previews = usePreviews(`layouts.${purpose.name}.${desk.game.game_id}`, purpose.send);
  const { chosen } = previews;
  // Why sending failed. It belongs to the preview that was sent, and goes with it.
  const [failed, setFailed] = useState(/** @type {{of: unknown, error: Failure} | null} */ (null));
  const { busy, perform } = useAction(desk, (error) => setFailed({ of: chosen, error }));
  const [outcome, setOutcome] = useState(/** @type {Toast | null} */ (null));
  const chooser = useRef(/** @type {HTMLInputElement | null} */ (null));
  const heldBack = useRef(/** @type {Blob | null} */ (null));
  const latest = useRef(previews);
  latest.current = previews;

  // Elsewhere it may be undone, or its round ended, which this page would not know.
  useEffect(() => setOutcome(null), [desk.active, desk.game.round]);

  /** @param {{currentTarget: HTMLInputElement}} event */
  function open({ currentTarget: input }) {
    const file = input.files?.[0];
    if (!file) return;
    input.value = ""; // So that the same file can be chosen again once it is corrected.
    setOutcome(null);
    previews.open(file);
  }

  function cancel() {
    previews.close();
    chooser.current?.focus();
  }

  /** @param {() => Promise<unknown>} undo */
  async function undoThenPreview(undo) {
    await undo();
    setOutcome(null);
    latest.current.again(); // The next file may be open by now.
  }

  function commit() {
    const { bytes, send, choices = {}, result: seen, isChecking } = chosen ?? {};
    if (!bytes || !send || !seen || isChecking) return;
    /** @param {true} [dry_run] */
    const request = (dry_run) =>
      send(bytes, { ...queryOf(choices), dry_run }, new AbortController().signal);

    perform(async () => {
      setFailed(null);
      // Only once for a file, or a table that keeps changing could never be replaced.
      if (heldBack.current !== bytes && (await purpose.isOutdated?.(seen, () => request(true)))) {
        heldBack.current = bytes;
        previews.again();
        return { text: t("outdated"), failed: true };
      }
      previews.keepChoices();
      const result = await request();
      const { text, undo } = purpose.done(result);
      const toast = { text, undo: undo && (() => undoThenPreview(undo)) };
      previews.close();
      setOutcome({
        undo: toast.undo,
        get text() {
          return purpose.done(result).text;
        },
      });
      return toast;
    });
  }

  /** @param {NonNullable<typeof chosen>} preview */
  function opened(preview) {
    const { name: file, reading, error, isChecking = false } = preview;
    const failure = failed?.of === preview ? failed.error : undefined;
    // After a conflict the preview is of a state that has gone.
    const result = isConflict(failure) ? undefined : preview.result;
    const action = result && purpose.commitLabel(result);
    const isAskedInPlace = reading && (isAboutReading(error) || error?.field === "mode");
    const mayPass = isConflict(failure) || (error?.status !== undefined && error.status !== 400);

    return html`
      ${
        reading &&
        html`<${Reading}
          file=${file}
          preview=${preview}
          fields=${purpose.fields}
          keepsOthers=${purpose.keepsOthers}
          names=${result ? purpose.names(result) : []}
          disabled=${busy}
          onChoose=${previews.choose}
          onForget=${previews.forgetChoices}
        />`
      }
      <fieldset class="options" disabled=${busy}>
        ${purpose.options?.(preview, previews.choose)}
      </fieldset>
      <div class="stack sheet-preview" aria-busy=${isChecking}>
        ${error && !isAskedInPlace && html`<${Rejection} file=${file} error=${error} />`}
        ${
          result &&
          html`<h3 role="status">${t("preview", { file })}</h3>
            ${purpose.preview(result, previews.again)}`
        }
      </div>
      ${failure && html`<${NotSent} file=${file} error=${failure} />`}
      <div class="cluster end sheet-actions">
        <p class="grow" role="status">
          ${busy ? t("working", { file }) : isChecking && t("checking", { file })}
        </p>
        <button type="button" class="button" disabled=${busy} onClick=${cancel}>
          ${t("cancel")}
        </button>
        ${
          mayPass &&
          html`<button type="button" class="button" onClick=${previews.again}>
            ${t("again")}
          </button>`
        }
        ${
          action &&
          html`<button
            type="button"
            class="button primary"
            aria-disabled=${isChecking || busy}
            aria-busy=${busy}
            onClick=${commit}
          >
            ${action}
          </button>`
        }
      </div>
    `;
  }

  return html`
    <label class=${classes("dropzone", chosen && "compact")}>
      <${Icon} name="upload" />
      <strong>${purpose.label}</strong>
      <span class="hint">${t("drop")}</span>
      <input
        ref=${chooser}
        type="file"
        accept=${purpose.accept}
        disabled=${busy}
        onChange=${open}
      />
    </label>
    ${chosen && opened(chosen)}
    ${outcome?.undo && html`<${Imported} desk=${desk} text=${outcome.text} undo=${outcome.undo} takesFocus />`}
  `;
}

/**
 * Keeps Undo in reach after the toast has gone, since few people watch a long import to its end.
 * @param {{desk: Desk, text: string, undo: () => Promise<unknown>, takesFocus?: boolean}} props
 */
export function Imported({ desk, text, undo, takesFocus }) {
  const notice = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (takesFocus) notice.current?.focus();
  }, []);
  return html`
    <div ref=${notice} class="notice good cluster spread" tabindex="-1">
      <p>${text}</p>
      <${Action} desk=${desk} look="small" run=${undo} done=${t("undone")}>${t("undo")}<//>
    </div>
  `;
}

/** @param {{file: string, error: Failure}} props */
function NotSent({ file, error }) {
  // A proxy that has tired of waiting answers with a page of its own.
  const isUnanswered = error.code === "network" || error.code === "unexpected";
  if (!isUnanswered) return html`<${Rejection} file=${file} error=${error} />`;
  return html`<p class="notice bad" role="alert">${t("unanswered")}</p>`;
}

/** The server lists no more bad rows than this. */
const MOST_LISTED = 1000;

/** @param {{file: string, error: Failure}} props */
function Rejection({ file, error: { message, rows = [] } }) {
  if (rows.length === 0) return html`<p class="notice bad refusal" role="alert">${message}</p>`;
  return html`
    <div class="notice bad" role="alert">
      <h3>${t("refused")}</h3>
      <p>${t("fix", { file })}</p>
      ${rows.length === MOST_LISTED && html`<p>${message} ${t("firstLines", { count: MOST_LISTED })}</p>`}
    </div>
    <div class="causes">
      <${SheetTable}
        label=${t("cause")}
        headings=${[t("line"), t("cause")]}
        rows=${rows.map((row) => [row.line, row.message])}
      />
    </div>
  `;
}
