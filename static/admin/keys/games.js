// Choosing a key's games, of which a server may have thousands.
import { translator } from "../../lib/i18n.js";
import { html, useMemo, useState } from "../../lib/ui.js";
import { Field } from "../form.js";
import { Loaded, SELDOM, useLoad } from "../loading.js";
import { Icon } from "../parts.js";
import { gamesMatching } from "../platform/client.js";
import { searching } from "../platform/words.js";
import { useAfterPause } from "../search.js";

/** @import { Game } from "../../lib/types.js" */
/** @import { Bound } from "../form.js" */
/** @import { Desk } from "../types.js" */

const t = translator({
  games: { en: "In which games", zh: "适用的游戏" },
  all: { en: "Every game, also those made later", zh: "所有游戏，包括以后新建的" },
  add: { en: "Add a game", zh: "添加游戏" },
  remove: { en: "Remove {name}", zh: "移除 {name}" },
});

/** No game has this id. */
export const ALL_GAMES = "*";

const SHOWN = 5;

/** @param {Bound & {desk: Desk}} props the value is `ALL_GAMES`, or ids with spaces between */
export function GameChoice({ desk, value, onValue, mistake }) {
  const [names] = useState(() => new Map([[desk.game.game_id, desk.game.game_name]]));
  const isForAll = value === ALL_GAMES;
  const chosen = value.split(" ").filter(Boolean);

  /** @param {Game} game */
  function add({ game_id, game_name }) {
    names.set(game_id, game_name);
    onValue([...chosen, game_id].join(" "));
  }

  /** @param {string} id */
  function chip(id) {
    const name = names.get(id) ?? id;
    const remove = () => onValue(chosen.filter((each) => each !== id).join(" "));
    return html`<button
      key=${id}
      type="button"
      class="button small"
      aria-label=${t("remove", { name })}
      onClick=${remove}
    >
      <bdi>${name}</bdi><${Icon} name="close" />
    </button>`;
  }

  const some = html`
    <div class="cluster chosen-games">${chosen.map(chip)}</div>
    <${GameSearch} desk=${desk} except=${chosen} onPick=${add} />
  `;
  return html`
    <fieldset class="field">
      <legend>${t("games")}</legend>
      <label class="choice">
        <input
          type="checkbox"
          checked=${isForAll}
          onChange=${() => onValue(isForAll ? desk.game.game_id : ALL_GAMES)}
        />
        <span>${t("all")}</span>
      </label>
      ${!isForAll && some}
      ${mistake && html`<p class="field-error" role="alert">${mistake.explain(t("games"))}</p>`}
    </fieldset>
  `;
}

/** @param {{desk: Desk, except: string[], onPick: (game: Game) => void}} props */
function GameSearch({ desk, except, onPick }) {
  const [typed, setTyped] = useState("");
  const query = useAfterPause(typed.trim());
  // The list may be long, so it is not read before somebody searches it.
  const all = useLoad(desk, desk.admin.games, query ? [] : null, SELDOM);
  const matches = useMemo(() => gamesMatching(all.data?.games ?? [], query), [all.data, query]);
  // A short id is part of many others, and no further typing would single it out.
  const found = matches
    .filter(({ game_id }) => !except.includes(game_id))
    .sort((a, b) => Number(b.game_id === query) - Number(a.game_id === query));

  /** @param {Game} game */
  function option(game) {
    /** @param {{currentTarget: HTMLElement}} event */
    function pick({ currentTarget }) {
      // This button is about to go, and would take the focus with it.
      currentTarget.closest(".picker")?.querySelector("input")?.focus();
      setTyped("");
      onPick(game);
    }
    return html`<button key=${game.game_id} type="button" class="person" onClick=${pick}>
      <bdi>${game.game_name}</bdi><code class="hint">${game.game_id}</code>
    </button>`;
  }

  const list = () => html`
    <div class="game-matches">${found.slice(0, SHOWN).map(option)}</div>
    ${found.length === 0 && html`<p class="hint">${searching("noMatch")}</p>`}
    ${found.length > SHOWN && html`<p class="hint">${searching("more", { count: found.length - SHOWN })}</p>`}
  `;

  /** @param {KeyboardEvent} event Enter would make the key before its games have been chosen. */
  const holdEnter = (event) => void (event.key === "Enter" && event.preventDefault());

  return html`
    <div class="picker">
      <${Field}
        type="search"
        label=${t("add")}
        placeholder=${searching("example")}
        value=${typed}
        onValue=${setTyped}
        onKeyDown=${holdEnter}
      />
      ${typed && query && html`<${Loaded} reading=${all}>${list}<//>`}
    </div>
  `;
}
