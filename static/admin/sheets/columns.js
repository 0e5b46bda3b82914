// The first rows of a file, with a picker over each column.
import { translator } from "../../lib/i18n.js";
import { classes, html, useId, useLayoutEffect, useRef } from "../../lib/ui.js";
import { assign, columnsOfFields, doubtsOf, passOn, roleOf } from "./choices.js";

/** @import { Role } from "./choices.js" */
/** @import { ColumnChoices, Failure, FieldName, SheetReading } from "./types.js" */

const t = translator({
  firstRows: { en: "The first rows", zh: "前几行" },
  line: { en: "Line", zh: "行号" },
  picker: { en: "Column “{header}”", zh: "“{header}”列" },
  columns: { en: "Columns", zh: "各列的含义" },
  choose: { en: "Choose…", zh: "请选择…" },
  role: { en: "{role}: ", zh: "{role}：" },
  ignored: { en: "Ignored", zh: "忽略" },
  kept: { en: "Kept as text", zh: "原样保留" },
});

const roleName = translator({
  name: { en: "Name", zh: "姓名" },
  rest_of_name: { en: "Rest of the name", zh: "姓名的后半部分" },
  user_id: { en: "ID", zh: "ID 或工号" },
  department: { en: "Department", zh: "部门" },
  team: { en: "Team", zh: "队伍" },
  score: { en: "Score", zh: "分数" },
  part: { en: "Score of this round", zh: "该环节的分数" },
  part_name: { en: "Which round or day", zh: "所属环节或日期" },
  time_spent: { en: "Time taken", zh: "用时" },
  started_at: { en: "Started at", zh: "开始时间" },
  submitted_at: { en: "Submitted at", zh: "提交时间" },
});

const UNDECIDED = "?";

/**
 * @param {object} props
 * @param {SheetReading} props.reading
 * @param {ColumnChoices} [props.chosen]
 * @param {FieldName[]} props.fields those that this game has a use for
 * @param {boolean} [props.keepsOthers] whether a column with no field is kept
 * @param {Failure | false} [props.question] about the columns
 * @param {(chosen: ColumnChoices) => void} props.onChoose
 */
export function Columns({ reading, chosen, fields, keepsOthers, question, onChoose }) {
  const questionId = useId();
  const table = useRef(/** @type {HTMLElement | null} */ (null));
  /** @typedef {{header: string, from: typeof withRole, made: ColumnChoices}} Pick */
  const lastPick = useRef(/** @type {Pick | null} */ (null));
  const { headers, first_rows } = reading;
  const columns = columnsOfFields(reading, chosen);
  const doubts = doubtsOf(reading, chosen);
  const roles = headers.map((header) => roleOf(columns, header));
  const width = Math.max(headers.length, ...first_rows.map(({ cells }) => cells.length));
  const places = Array.from({ length: width }, (_, index) => index);

  /** @type {(header: string, role: Role) => ColumnChoices} */
  function withRole(header, role) {
    // Or the server might propose an ignored column for a field that has none.
    const unused = role === "" && !question ? fields.filter((field) => !columns[field]) : [];
    const none = Object.fromEntries(unused.map((field) => [field, []]));
    const kept = passOn(doubts, columns, header, role);
    return { ...chosen, ...none, ...kept, ...assign({ ...columns, ...kept }, header, role) };
  }

  /**
   * A second pick for one column takes the place of the first. The arrow keys pick every role on their
   * way, and each would otherwise be lost to the column that had it.
   * @type {(header: string, role: Role) => void}
   */
  function pick(header, role) {
    const last = lastPick.current;
    const from = last?.header === header && last.made === chosen ? last.from : withRole;
    lastPick.current = { header, from, made: from(header, role) };
    onChoose(lastPick.current.made);
  }

  // In a wide sheet, the columns in doubt may be out of sight.
  useLayoutEffect(() => {
    const first = table.current?.querySelector("[aria-invalid=true]");
    if (first instanceof HTMLElement) first.focus();
  }, [question]);

  /** @type {(header: string, index: number) => unknown} */
  function picker(header, index) {
    const role = roles[index];
    if (reading.format === "json") return role && roleName(role);
    const isOpen = doubts.some((doubt) => doubt.header === header);
    const mayJoin = Boolean(columns.name?.length) && role !== "name";
    /** @type {Role[]} */
    const offered = fields.flatMap((field) =>
      field === "name" && mayJoin ? [field, "rest_of_name"] : [field],
    );
    return html`
      <select
        aria-label=${t("picker", { header })}
        aria-describedby=${question ? questionId : undefined}
        aria-invalid=${isOpen}
        value=${isOpen ? UNDECIDED : role}
        onInput=${(/** @type {{currentTarget: {value: Role}}} */ event) => pick(header, event.currentTarget.value)}
      >
        ${isOpen && html`<option value=${UNDECIDED} disabled>${t("choose")}</option>`}
        <option value="">${t(keepsOthers ? "kept" : "ignored")}</option>
        ${[...new Set([...offered, role])].map(
          (each) => each && html`<option key=${each} value=${each}>${roleName(each)}</option>`,
        )}
      </select>
    `;
  }

  /** @param {number} index */
  const look = (index) => classes(roles[index] && "used");

  return html`
    ${
      question &&
      html`<p id=${questionId} class="notice bad refusal" role="alert">${question.message}</p>`
    }
    <${Summary} headers=${headers} roles=${roles} />
    ${
      width > 0 &&
      html`<div class="sheet first-rows" tabindex="0" role="group" aria-label=${t("firstRows")}>
        <table class="table" ref=${table}>
          ${
            headers.length > 0 &&
            html`<thead>
              <tr>
                <td></td>
                ${headers.map((header, index) => html`<td class=${look(index)}>${picker(header, index)}</td>`)}
              </tr>
              <tr>
                <th>${t("line")}</th>
                ${headers.map((header, index) => html`<th class=${look(index)} title=${header}>${header}</th>`)}
              </tr>
            </thead>`
          }
          <tbody>
            ${first_rows.map(
              ({ line, cells }) =>
                html`<tr>
                  <td>${line}</td>
                  ${places.map((index) => html`<td class=${look(index)} title=${cells[index]}>${cells[index]}</td>`)}
                </tr>`,
            )}
          </tbody>
        </table>
      </div>`
    }
  `;
}

/**
 * The columns that are in use, since in a wide sheet most are out of sight.
 * @param {{headers: string[], roles: Role[]}} props
 */
function Summary({ headers, roles }) {
  if (!roles.some(Boolean)) return null;
  return html`
    <ul class="columns-used" aria-label=${t("columns")}>
      ${roles.map(
        (role, index) =>
          role &&
          html`<li>
            <span class="muted">${t("role", { role: roleName(role) })}</span
            ><bdi>${headers[index]}</bdi>
          </li>`,
      )}
    </ul>
  `;
}
