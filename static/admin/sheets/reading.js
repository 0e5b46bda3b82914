// How a file was read, with a control for each part of that and the server's question beside it.
import { translator } from "../../lib/i18n.js";
import { html, useId } from "../../lib/ui.js";
import { Field } from "../form.js";
import { someOf } from "../sheet.js";
import { DEVICE_ZONE } from "../zone.js";
import { isAboutReading, isAscii } from "./choices.js";
import { Columns } from "./columns.js";
import { describeEncoding, ENCODINGS } from "./encodings.js";

/** @import { Choices, FieldName, Preview, SheetReading } from "./types.js" */

const t = translator({
  title: { en: "How {file} was read", zh: "{file} 的读取方式" },
  remembered: {
    en: "Read with the choices that were made for an earlier file with these headings.",
    zh: "已沿用上次为相同表头的文件所做的选择。",
  },
  forget: { en: "Forget those choices", zh: "清除这些选择" },
  checkNames: {
    en: "This file does not say how its text is encoded. Check that the names look right, and choose another encoding if they do not.",
    zh: "这个文件没有标明文字编码。请检查姓名是否显示正常，如有乱码请改选其他编码。",
  },
  sheet: { en: "Worksheet", zh: "工作表" },
  encoding: { en: "Encoding", zh: "文字编码" },
  header_row: { en: "Row of the headings", zh: "表头所在行" },
  dates: { en: "Order of dates", zh: "日期顺序" },
  timezone: { en: "Time zone of the file", zh: "文件的时区" },
  choose: { en: "Choose…", zh: "请选择…" },
  dmy: { en: "Day first: 4/3 is 4 March", zh: "日在前：4/3 是 3 月 4 日" },
  mdy: { en: "Month first: 4/3 is April 3", zh: "月在前：4/3 是 4 月 3 日" },
  leftOut: {
    en: "Left out, because they are not results: {rows}.",
    one: "Left out, because it is not a result: {rows}.",
    zh: "以下各行不是成绩，不会导入：{rows}。",
  },
  row: { en: "“{text}” on line {line}", zh: "第 {line} 行“{text}”" },
});

/**
 * @param {object} props
 * @param {string} props.file its name
 * @param {Preview<unknown> & {reading: SheetReading}} props.preview
 * @param {FieldName[]} props.fields
 * @param {boolean} [props.keepsOthers]
 * @param {string[]} props.names of the people in the file, as far as the preview has them
 * @param {boolean} props.disabled
 * @param {(change: Choices) => void} props.onChoose
 * @param {() => void} props.onForget
 */
export function Reading(props) {
  const { file, preview, fields, keepsOthers, names, disabled, onChoose, onForget } = props;
  const { reading, choices, error, rememberedFor } = preview;
  const titleId = useId();
  const leftOut = reading.left_out.map((row) => t("row", { ...row, line: String(row.line) }));

  return html`
    <fieldset class="reading stack" disabled=${disabled} aria-labelledby=${titleId}>
      <h3 id=${titleId}>${t("title", { file })}</h3>
      ${
        rememberedFor &&
        html`<div class="notice cluster spread">
          <p>${t("remembered")}</p>
          <button type="button" class="button small" onClick=${onForget}>${t("forget")}</button>
        </div>`
      }
      ${
        choices.encoding &&
        error?.field !== "encoding" &&
        html`<${NamesToCheck} reading=${reading} names=${names} />`
      }
      <${Controls} preview=${preview} onChoose=${onChoose} />
      <${Columns}
        reading=${reading}
        chosen=${choices.column}
        fields=${fields}
        keepsOthers=${keepsOthers}
        question=${isAboutReading(error) && error?.field === "column" && error}
        onChoose=${(/** @type {Choices["column"]} */ column) => onChoose({ column })}
      />
      ${
        leftOut.length > 0 &&
        html`<p class="notice">
          ${t("leftOut", { count: leftOut.length, rows: someOf(leftOut) })}
        </p>`
      }
    </fieldset>
  `;
}

/**
 * Plain letters look the same in every encoding, so only the other names can show a wrong one.
 * @param {{reading: SheetReading, names: string[]}} props
 */
function NamesToCheck({ reading, names }) {
  const cells = reading.first_rows.flatMap((row) => row.cells);
  const [telling] = [names, cells]
    .map((texts) => [...new Set(texts)].filter((text) => !isAscii(text)))
    .filter((texts) => texts.length > 0);
  return html`
    <div class="notice warn">
      <p>${t("checkNames")}</p>
      ${telling && html`<p><strong>${someOf(telling)}</strong></p>`}
    </div>
  `;
}

/**
 * @param {object} props
 * @param {Preview<unknown> & {reading: SheetReading}} props.preview
 * @param {(change: Choices) => void} props.onChoose
 */
function Controls({ preview: { reading, choices, error }, onChoose }) {
  /**
   * @param {"sheet" | "encoding" | "header_row" | "dates" | "timezone"} name
   * @param {boolean} applies
   * @param {string[]} [values] to choose from, unless a number is typed
   * @param {(value: string) => string} [describe]
   */
  function control(name, applies, values, describe = (value) => value) {
    const question = isAboutReading(error) && error?.field === name && error;
    if (!applies && !question && choices[name] === undefined) return null;
    // What the server has to ask about is never answered for the organiser.
    const value = choices[name] ?? (question ? "" : String(reading[name] ?? ""));
    const bound = {
      key: name,
      label: t(name),
      value,
      mistake: question,
      onValue: (/** @type {string} */ chosen) => onChoose({ [name]: chosen }),
    };
    if (!values) return html`<${Field} ...${bound} type="number" min="1" inputmode="numeric" />`;
    return html`
      <${Field} ...${bound} as="select">
        ${!value && html`<option key="" value="" disabled>${t("choose")}</option>`}
        ${[...new Set([...values, value])].map(
          (each) => each && html`<option key=${each} value=${each}>${describe(each)}</option>`,
        )}
      <//>
    `;
  }

  const isCodePage = !(reading.encoding ?? "utf-8").startsWith("utf-");
  const hasMoments = reading.columns.some(({ field }) => field.endsWith("_at"));
  const zones = [DEVICE_ZONE, "UTC", ...Intl.supportedValuesOf("timeZone")];

  return html`
    <div class="reading-controls">
      ${control("sheet", reading.sheets.length > 1, reading.sheets)}
      ${control("encoding", isCodePage, ENCODINGS, describeEncoding)}
      ${control("header_row", reading.format !== "json" && reading.first_rows.length > 0)}
      ${control("dates", Boolean(reading.dates), ["dmy", "mdy"], (order) => t(order === "dmy" ? "dmy" : "mdy"))}
      ${control("timezone", hasMoments, zones)}
    </div>
  `;
}
