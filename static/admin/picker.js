// Finding one person by any part of their name or id.
import { formatScore } from "../lib/format.js";
import { translator } from "../lib/i18n.js";
import { identifiesByName } from "../lib/rules.js";
import { html, useId, useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { Field } from "./form.js";
import { Loaded, useLoad } from "./loading.js";
import { Who } from "./parts.js";
import { useAfterPause } from "./search.js";

/** @import { Person } from "../lib/types.js" */
/** @import { Mistake } from "./form.js" */
/** @import { Desk, Player } from "./types.js" */

const t = translator({
  partOfName: { en: "Any part of a name", zh: "输入姓名中的任意字" },
  nameOrId: { en: "Any part of a name or user ID", zh: "名字或用户 ID 中的任意字" },
  matches: { en: "Matches", zh: "匹配结果" },
  nobody: { en: "Nobody matches.", zh: "没有匹配的选手。" },
  more: { en: "There are more. Type more of the name.", zh: "还有更多，请输入更完整的姓名。" },
  newName: { en: "Add a new player called “{text}”", zh: "新增选手“{text}”" },
  newId: { en: "Add a new player with the ID “{text}”", zh: "新增 ID 为“{text}”的玩家" },
  isNew: { en: "New", zh: "新增" },
  change: { en: "Change", zh: "更换" },
});

const MOST_OFFERED = 20;

/**
 * Someone who is not in the game yet has no id if players go by name. `isNameTaken` says that their
 * name would find somebody else.
 * @typedef {Person & {isNew?: boolean, isNameTaken?: boolean}} Picked
 */

/**
 * A box, and the people who match it. Nobody is picked until a match is chosen.
 * @param {object} props
 * @param {Desk} props.desk
 * @param {string} props.label
 * @param {string} props.text
 * @param {(text: string) => void} props.onText
 * @param {(person: Picked) => void} props.onPick
 * @param {boolean} [props.mayBeNew] also offers to make a new player
 * @param {string} [props.except] the id of someone who is not offered
 * @param {Mistake | false} [props.mistake]
 * @param {boolean} [props.isQuiet] a list of the same search is beside it, and will report a failure
 */
export function PersonSearch(props) {
  const { desk, label, text, onText, onPick, mayBeNew, except, mistake, isQuiet } = props;
  const id = useId();
  const [active, setActive] = useState(-1);
  const byName = identifiesByName(desk.game);
  const q = useAfterPause(text.trim());
  const reading = useLoad(desk, desk.client.players, q ? [{ q, top: MOST_OFFERED }] : null);
  // Matches for an earlier text could be picked by mistake.
  const found = q === text.trim() ? reading.data : undefined;
  /** @type {(Picked & Partial<Player>)[]} */
  const options = found?.players.filter(({ user_id }) => user_id !== except) ?? [];
  if (found && mayBeNew) options.push(...newcomer(q, byName, found));

  useLayoutEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active]);

  /** @param {KeyboardEvent} event */
  function press(event) {
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "ArrowDown") return setActive(Math.min(active + 1, options.length - 1));
    if (event.key === "ArrowUp") return setActive(Math.max(active - 1, 0));
    const known = options.filter(({ isNew }) => !isNew);
    const meant = options[active] ?? (known.length === 1 && known[0]);
    if (meant) onPick(meant);
  }

  /** @param {string} typed */
  function type(typed) {
    setActive(-1);
    onText(typed);
  }

  /** @type {(person: (typeof options)[number], index: number) => unknown} */
  const option = (person, index) => html`
    <li
      id="${id}-${index}"
      role="option"
      aria-selected=${index === active}
      onClick=${() => onPick(person)}
    >
      ${
        person.isNew
          ? t(byName ? "newName" : "newId", { text: q })
          : html`<${Who} person=${person} byName=${byName} />
              <span class="hint">${formatScore(desk.game, person.score)}</span>`
      }
    </li>
  `;

  return html`
    <div class="picker">
      <${Field}
        ...${{ label, mistake }}
        role="combobox"
        autocomplete="off"
        autocapitalize="off"
        aria-autocomplete="list"
        aria-controls=${id}
        aria-expanded=${options.length > 0}
        aria-activedescendant=${options[active] && `${id}-${active}`}
        placeholder=${t(byName ? "partOfName" : "nameOrId")}
        value=${text}
        onValue=${type}
        onKeyDown=${press}
      />
      <ul id=${id} role="listbox" aria-label=${t("matches")} hidden=${options.length === 0}>
        ${options.map(option)}
      </ul>
      ${found && options.length === 0 && html`<p class="hint">${t("nobody")}</p>`}
      ${found?.more && html`<p class="hint">${t("more")}</p>`}
      ${reading.error && !found && !isQuiet && html`<${Loaded} reading=${reading} labels=${{ q: label }} />`}
    </div>
  `;
}

/**
 * The new player whom a text could stand for. Two may share a name, but not an id.
 * @param {string} text
 * @param {boolean} byName
 * @param {{players: Player[], more: boolean}} found
 * @returns {Picked[]}
 */
function newcomer(text, byName, { players, more }) {
  if (!byName) {
    const isTaken = players.some(({ user_id }) => user_id === text);
    return isTaken ? [] : [{ user_id: text, name: "", isNew: true }];
  }
  // The server's idea of the same name is wider than ours, so any match may be one.
  return [{ user_id: "", name: text, isNew: true, isNameTaken: more || players.length > 0 }];
}

/**
 * A form's field whose value is a person.
 * @param {{value: Picked | null, onValue: (person: Picked | null) => void}
 *   & Omit<Parameters<typeof PersonSearch>[0], "text" | "onText" | "onPick">} props
 */
export function PersonField({ value, onValue, ...search }) {
  const [text, setText] = useState("");
  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  const wasUsed = useRef(false);
  const { desk, label, mistake } = search;

  // The control that had the focus has just been replaced.
  useLayoutEffect(() => {
    if (wasUsed.current)
      frame.current?.querySelector(/** @type {"input"} */ ("input, button"))?.focus();
    wasUsed.current = false;
  }, [value]);

  /** @param {Picked | null} person */
  function pick(person) {
    wasUsed.current = true;
    setText("");
    onValue(person);
  }

  const picked = (/** @type {Picked} */ person) => html`
    <div class="picked cluster" role="group" aria-label=${label}>
      <div class="grow"><${Who} person=${person} byName=${identifiesByName(desk.game)} /></div>
      ${person.isNew && html`<span class="badge">${t("isNew")}</span>`}
      <button type="button" class="button small" onClick=${() => pick(null)}>${t("change")}</button>
    </div>
    ${mistake && html`<p class="field-error" role="alert">${mistake.explain(label)}</p>`}
  `;

  return html`
    <div ref=${frame}>
      ${value ? picked(value) : html`<${PersonSearch} ...${search} text=${text} onText=${setText} onPick=${pick} />`}
    </div>
  `;
}
