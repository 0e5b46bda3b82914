import { saveFile } from "../lib/browser.js";
import { translator } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { useAction } from "./actions.js";
import { Icon } from "./parts.js";

/** @import { Desk } from "./types.js" */

const t = translator({
  xlsx: { en: "Excel", zh: "Excel" },
  csv: { en: "CSV", zh: "CSV" },
  json: { en: "JSON", zh: "JSON" },
  download: { en: "Download {format}", zh: "下载 {format}" },
  saved: { en: "Downloaded {file}.", zh: "已下载 {file}。" },
});

/** @typedef {"xlsx" | "csv" | "json"} Format */

/**
 * A button for each format. A plain link would need the token in its address.
 * @param {{desk: Desk, formats: Format[], fetchFile: (format: Format) => Promise<File>}} props
 */
export function Downloads({ desk, formats, fetchFile }) {
  const { busy, perform } = useAction(desk);

  /** @param {Format} format */
  const download = (format) =>
    perform(async () => {
      const file = await fetchFile(format);
      saveFile(file);
      return { text: t("saved", { file: file.name }) };
    });

  return html`
    <div class="cluster">
      ${formats.map(
        (format) => html`
          <button
            type="button"
            class="button"
            aria-label=${t("download", { format: t(format) })}
            aria-busy=${busy}
            onClick=${() => download(format)}
          >
            <${Icon} name="download" />${t(format)}
          </button>
        `,
      )}
    </div>
  `;
}
