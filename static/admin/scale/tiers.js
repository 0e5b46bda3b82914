// Editing a game's tiers, as a row for each.
import { translator } from "../../lib/i18n.js";
import { html, useLayoutEffect, useRef } from "../../lib/ui.js";
import { Card, Icon } from "../parts.js";

const t = translator({
  hint: {
    en: "A tier runs from its lowest score up to the next tier’s. Players see their rank within it. You can change tiers at any time.",
    zh: "每个段位从它的最低分起，到下一个段位为止。玩家能看到自己在段位内的名次。段位可随时修改。",
  },
  name: { en: "Name of tier {number}", zh: "第 {number} 个段位的名称" },
  from: { en: "Lowest score of tier {number}", zh: "第 {number} 个段位的最低分" },
  exampleName: { en: "Name, such as Gold", zh: "名称，如黄金" },
  exampleFrom: { en: "Lowest score", zh: "最低分" },
  remove: { en: "Remove tier {number}", zh: "删除第 {number} 个段位" },
  add: { en: "Add a tier", zh: "添加段位" },
});

/** @param {import("../form.js").Bound} props the value is the JSON of `[name, score]` rows */
export function Tiers({ label, value, onValue, mistake }) {
  /** @type {string[][]} */
  const rows = JSON.parse(value);
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  const adding = useRef(false);
  const change = (/** @type {string[][]} */ next) => onValue(JSON.stringify(next));

  function add() {
    adding.current = true;
    change([...rows, ["", ""]]);
  }

  useLayoutEffect(() => {
    if (adding.current) list.current?.lastElementChild?.querySelector("input")?.focus();
    adding.current = false;
  }, [rows.length]);

  /** @type {(row: string[], index: number) => unknown} */
  function line(row, index) {
    const number = { number: index + 1 };
    /** @type {(column: number) => (event: {currentTarget: HTMLInputElement}) => void} */
    const type = (column) => (event) =>
      change(rows.with(index, row.with(column, event.currentTarget.value)));
    return html`
      <li>
        <input
          aria-label=${t("name", number)}
          placeholder=${t("exampleName")}
          value=${row[0]}
          onInput=${type(0)}
        />
        <input
          aria-label=${t("from", number)}
          placeholder=${t("exampleFrom")}
          value=${row[1]}
          onInput=${type(1)}
        />
        <button
          type="button"
          class="button quiet"
          aria-label=${t("remove", number)}
          onClick=${() => change(rows.toSpliced(index, 1))}
        >
          <${Icon} name="close" />
        </button>
      </li>
    `;
  }

  return html`
    <${Card} title=${label} hint=${t("hint")}>
      <ul class="tier-rows" ref=${list} hidden=${rows.length === 0}>
        ${rows.map(line)}
      </ul>
      ${mistake && html`<p class="field-error" role="alert">${mistake.explain(label)}</p>`}
      <div>
        <button type="button" class="button" onClick=${add}>
          <${Icon} name="register" />${t("add")}
        </button>
      </div>
    <//>
  `;
}
