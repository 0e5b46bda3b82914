// A chosen file, which is previewed again whenever a choice about it changes.
import { translator } from "../../lib/i18n.js";
import { useRef, useState } from "../../lib/ui.js";
import { groundsOf, queryOf, withChoice } from "./choices.js";
import { layoutOf, layoutStore, withKnownChoices } from "./memory.js";

/** @import { Layout } from "./memory.js" */
/** @import { Choices, Failure, Preview, SendSheet, SheetReading } from "./types.js" */

const t = translator({
  unreadable: {
    en: "{file} could not be read. Save and close it, then choose it again.",
    zh: "无法读取 {file}。请保存并关闭该文件后重新选择。",
  },
});

/**
 * @template Result
 * @typedef {object} OpenFile
 * @property {string} name
 * @property {Blob} [bytes] a copy, so that what is sent is what was previewed, whatever befalls the file
 * @property {string[]} [proposed] the headers that the server found by itself
 * @property {boolean} [isChecking] whether the preview is of earlier choices, or still to come
 * @property {SendSheet<Result>} [send] as it was at the preview, so that the import depends on the same state
 */

/**
 * @template Result
 * @typedef {OpenFile<Result> & Preview<Result>} Chosen
 */

/**
 * @template {SheetReading} Result
 * @param {string} memoryKey
 * @param {SendSheet<Result>} send
 */
export function usePreviews(memoryKey, send) {
  const [chosen, setChosen] = useState(/** @type {Chosen<Result> | null} */ (null));
  const request = useRef(new AbortController());
  const store = layoutStore(memoryKey);

  /** Drops whatever is on its way, so that the latest choice wins. */
  function supersede() {
    request.current.abort();
    request.current = new AbortController();
    return request.current.signal;
  }

  /**
   * @param {Chosen<Result>} file
   * @param {Layout[]} [layouts] that may be tried on it
   */
  async function check(file, layouts = []) {
    const { bytes } = file;
    if (!bytes) return;
    const signal = supersede();
    setChosen({ ...file, isChecking: true });

    /** @type {(choices: Choices) => Promise<Preview<Result>>} */
    const preview = (choices) =>
      send(bytes, { ...queryOf(choices), dry_run: true }, signal).then(
        (result) => ({ choices, result, reading: result }),
        (error) => ({ choices, error, reading: error.reading }),
      );
    const plain = await preview(file.choices);
    const best = await withKnownChoices(plain, layouts, preview);
    if (signal.aborted) return;
    setChosen({
      ...best,
      name: file.name,
      bytes,
      send,
      proposed: file.proposed ?? plain.reading?.headers,
      rememberedFor: best.rememberedFor ?? file.rememberedFor,
      // Without the controls, a choice that was refused could not be taken back.
      reading: best.reading ?? file.reading,
    });
  }

  const layout = chosen ? layoutOf(chosen, chosen.proposed ?? []) : undefined;

  return {
    chosen,

    /** @param {File} file */
    async open(file) {
      const signal = supersede();
      const { name } = file;
      setChosen({ name, choices: {}, isChecking: true });
      const content = await file.arrayBuffer().catch(() => null);
      if (signal.aborted) return;
      if (!content) return setChosen({ name, choices: {}, error: unreadable(name) });
      // It is often the file that is still on show, with its bad lines corrected.
      const layouts = layout ? [layout, ...store.all()] : store.all();
      await check({ name, bytes: new Blob([content]), choices: {} }, layouts);
    },

    /** @param {Choices} change */
    choose(change) {
      if (!chosen) return;
      const grounds = chosen.reading && groundsOf(chosen.reading, change);
      const mayFindHeaders = ["sheet", "encoding", "header_row"].some((name) => name in change);
      const choices = withChoice({ ...grounds, ...chosen.choices }, change);
      check({ ...chosen, choices }, mayFindHeaders ? store.all() : []);
    },

    again() {
      if (chosen) check(chosen, chosen.reading ? [] : store.all());
    },

    keepChoices() {
      if (layout) store.keep(layout);
    },

    forgetChoices() {
      if (!chosen?.rememberedFor) return;
      store.forget(chosen.rememberedFor);
      check({ ...chosen, choices: {}, rememberedFor: undefined });
    },

    close() {
      supersede();
      setChosen(null);
    },
  };
}

/**
 * @param {string} file
 * @returns {Failure}
 */
function unreadable(file) {
  const explain = () => t("unreadable", { file });
  return {
    explain,
    get message() {
      return explain();
    },
  };
}
