// Importing a sheet of results, and exporting any round.
import { formatMoment } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { Downloads } from "./download.js";
import { Loaded, useLoad } from "./loading.js";
import { Card } from "./parts.js";
import { Import } from "./sheets/import.js";

/** @import { Desk, Round } from "./types.js" */

const t = translator({
  export: { en: "Export", zh: "导出成绩" },
  exportHint: {
    en: "Excel and CSV hold the true standings, even while frozen. JSON holds every attempt, as a backup.",
    zh: "Excel 和 CSV 是真实排名（封榜时也一样）；JSON 含每一次提交，可用作备份。",
  },
  round: { en: "Round {round}", zh: "第 {round} 轮" },
  present: { en: "The present round, since {from}", zh: "本轮，始于 {from}" },
  past: { en: "{from} to {to}", zh: "{from} 至 {to}" },
});

/** @param {{desk: Desk}} props */
export function Files({ desk }) {
  return html`<div class="columns"><${Import} desk=${desk} /><${Export} desk=${desk} /></div>`;
}

/** @param {{desk: Desk}} props */
function Export({ desk }) {
  const rounds = useLoad(desk, desk.client.rounds, []);

  /** @param {Round} round */
  function row({ round, started_at, ended_at }) {
    const from = formatMoment(started_at);
    return html`
      <li key=${round} class="round">
        <h3>${t("round", { round })}</h3>
        <p class="hint">
          ${ended_at ? t("past", { from, to: formatMoment(ended_at) }) : t("present", { from })}
        </p>
        <${ResultDownloads} desk=${desk} round=${round} />
      </li>
    `;
  }

  /** @param {{rounds: Round[]}} all */
  const list = (all) =>
    html`<ul class="rows">
      ${all.rounds.toSorted((a, b) => b.round - a.round).map(row)}
    </ul>`;

  return html`
    <${Card} title=${t("export")} hint=${t("exportHint")}>
      <${Loaded} reading=${rounds}>${list}<//>
    <//>
  `;
}

/** @param {{desk: Desk, round: number}} props */
export function ResultDownloads({ desk, round }) {
  return html`<${Downloads}
    desk=${desk}
    formats=${["xlsx", "csv", "json"]}
    fetchFile=${(/** @type {string} */ format) => desk.client.exportResults(format, round)}
  />`;
}
