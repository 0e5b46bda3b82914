// Going to the same page of another game.
import { translator } from "../../lib/i18n.js";
import { classes, html, useState } from "../../lib/ui.js";
import { Field, Form } from "../form.js";
import { addressOf } from "../game.js";
import { Loaded, SELDOM, useLoad } from "../loading.js";
import { Icon, Modal } from "../parts.js";
import { gamesMatching, platform } from "./client.js";
import { searching } from "./words.js";

/** @import { Desk } from "../types.js" */
/** @import { GameSummary } from "./client.js" */

const t = translator({
  switch: { en: "Switch game", zh: "切换游戏" },
  close: { en: "Close", zh: "关闭" },
});

const SHOWN = 7;

/** @param {{desk: Desk, page: string, labelled?: boolean}} props */
export function Switcher({ desk, page, labelled }) {
  const [open, setOpen] = useState(false);
  return html`
    <button
      type="button"
      class=${classes("button quiet switcher", labelled && "small")}
      aria-label=${t("switch")}
      title=${t("switch")}
      onClick=${() => setOpen(true)}
    >
      ${labelled && t("switch")}<${Icon} name="switch" />
    </button>
    ${
      open &&
      html`<${Modal} title=${t("switch")} onClose=${() => setOpen(false)}>
        <${GameList} desk=${desk} page=${page} />
        <form method="dialog" class="cluster end">
          <button class="button">${t("close")}</button>
        </form>
      <//>`
    }
  `;
}

/**
 * Choosing the game that is already open loads nothing, so the dialog would stay.
 * @param {{currentTarget: HTMLElement}} event
 */
const closeDialog = ({ currentTarget }) => currentTarget.closest("dialog")?.close();

/** @param {{desk: Desk, page: string}} props */
function GameList({ desk, page }) {
  const [query, setQuery] = useState("");
  const all = useLoad(desk, platform(desk).dashboard, [], SELDOM);
  const found = gamesMatching(all.data?.games ?? [], query);

  /** @param {GameSummary} game */
  const link = ({ game_id, game_name }) => html`
    <a
      class="person"
      href=${addressOf(game_id, page)}
      aria-current=${game_id === desk.game.game_id}
      onClick=${closeDialog}
    >
      <bdi>${game_name}</bdi><code class="hint">${game_id}</code>
    </a>
  `;

  const list = () => html`
    ${found.slice(0, SHOWN).map(link)}
    ${found.length === 0 && html`<p class="hint">${searching("noMatch")}</p>`}
    ${found.length > SHOWN && html`<p class="hint">${searching("more", { count: found.length - SHOWN })}</p>`}
  `;

  return html`
    <${Form} onSubmit=${(/** @type {HTMLFormElement} */ form) => form.querySelector("a")?.click()}>
      <${Field}
        label=${searching("find")}
        placeholder=${searching("example")}
        value=${query}
        onValue=${setQuery}
      />
      <div class="game-list"><${Loaded} reading=${all}>${list}<//></div>
    <//>
  `;
}
