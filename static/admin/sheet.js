// Choosing a sheet, checking it on the server, and sending it once the preview looks right.
import { translator } from "../lib/i18n.js";
import { classes, html, useRef, useState } from "../lib/ui.js";
import { useAction } from "./actions.js";
import { isConflict } from "./conflicts.js";
import { Icon } from "./parts.js";

/** @import { ApiError } from "../lib/api.js" */
/** @import { Desk } from "./types.js" */

const t = translator({
  drop: {
    en: "or drop it here. You see a preview first.",
    zh: "或将文件拖到这里，导入前可先预览。",
  },
  checking: { en: "Checking {file}…", zh: "正在检查 {file}…" },
  unreadable: {
    en: "{file} could not be read. Save and close it, then choose it again.",
    zh: "无法读取 {file}。请保存并关闭该文件后重新选择。",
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
  again: { en: "Preview it again", zh: "重新预览" },
  cancel: { en: "Cancel", zh: "取消" },
});

/**
 * @template Result
 * @param {object} props
 * @param {Desk} props.desk
 * @param {string} props.label of the file chooser
 * @param {string} props.accept
 * @param {(file: Blob, dryRun: boolean) => Promise<Result>} props.send
 * @param {(result: Result) => unknown} props.preview
 * @param {(result: Result) => string | false} props.commitLabel false when there is nothing to do
 * @param {(result: Result) => string} props.done
 */
export function SheetUpload({ desk, label, accept, send, preview, commitLabel, done }) {
  /** @typedef {{name: string, bytes?: Blob, result?: Result, error?: Failure, send?: typeof send}} Chosen */
  const [chosen, setChosen] = useState(/** @type {Chosen | null} */ (null));
  const latest = useRef(/** @type {File | null} */ (null));
  const { busy, perform } = useAction(desk, (error) =>
    setChosen((current) => {
      // After a conflict the preview is of a state that has gone.
      const result = isConflict(error) ? undefined : current?.result;
      return current && { ...current, result, error };
    }),
  );

  /** @param {{currentTarget: HTMLInputElement}} event */
  function choose({ currentTarget: input }) {
    const file = input.files?.[0];
    if (!file) return;
    input.value = ""; // So that the same file can be chosen again once it is corrected.
    look(file);
  }

  /**
   * Keeps `send` with the preview, so that the import depends on the state that the preview did.
   * @param {File} file
   */
  async function look(file) {
    latest.current = file;
    setChosen({ name: file.name });
    const checked = await check(file, send);
    if (latest.current === file) setChosen({ name: file.name, send, ...checked });
  }

  /** @param {Blob} bytes */
  const commit = (bytes) =>
    perform(async () => {
      const result = await (chosen?.send ?? send)(bytes, false);
      setChosen(null);
      return { text: done(result) };
    });

  const { name: file = "", bytes, result, error } = chosen ?? {};
  const action = result && commitLabel(result);
  return html`
    <label class=${classes("dropzone", chosen && "compact")}>
      <${Icon} name="upload" />
      <strong>${label}</strong>
      <span class="hint">${t("drop")}</span>
      <input type="file" accept=${accept} disabled=${busy} onChange=${choose} />
    </label>
    ${chosen && !result && !error && html`<p role="status">${t("checking", { file })}</p>`}
    ${error && html`<${Rejection} file=${file} error=${error} />`}
    ${
      isConflict(error) &&
      html`<div class="cluster end">
        <button
          type="button"
          class="button"
          onClick=${() => latest.current && look(latest.current)}
        >
          ${t("again")}
        </button>
      </div>`
    }
    ${
      result &&
      bytes &&
      html`
        <h3 role="status">${t("preview", { file })}</h3>
        ${preview(result)}
        <div class="cluster end">
          <button type="button" class="button" disabled=${busy} onClick=${() => setChosen(null)}>
            ${t("cancel")}
          </button>
          ${
            action &&
            html`<button
              type="button"
              class="button primary"
              aria-busy=${busy}
              onClick=${() => commit(bytes)}
            >
              ${action}
            </button>`
          }
        </div>
      `
    }
  `;
}

/** @typedef {{message: string, rows?: ApiError["rows"]}} Failure */

/**
 * Keeps a copy of the bytes, so that what is sent is what was previewed, whatever befalls the file.
 * @template Result
 * @param {File} file
 * @param {(file: Blob, dryRun: boolean) => Promise<Result>} send
 * @returns {Promise<{bytes?: Blob, result?: Result, error?: Failure}>}
 */
async function check(file, send) {
  const content = await file.arrayBuffer().catch(() => null);
  if (!content)
    return {
      error: {
        get message() {
          return t("unreadable", { file: file.name });
        },
      },
    };
  const bytes = new Blob([content]);
  return send(bytes, true).then(
    (result) => ({ bytes, result }),
    (error) => ({ error }),
  );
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
