import { api, withQuery } from "../lib/api.js";
import { useData } from "../lib/data.js";
import { GroupTable } from "../lib/groups.js";
import { html } from "../lib/ui.js";
import { t } from "./words.js";

/** @import { Game, Group } from "../lib/types.js" */

const JOIN_INTERVAL = 60_000;
const DEPARTMENT_ROWS = 5;

/**
 * The address and its QR code. The address is read again now and then, as a laptop may change networks.
 * @param {{game: Game}} props
 */
export function Join({ game }) {
  const query = { game: game.game_id };
  const { data } = useData(api, ["/api/join", { query }], { quiet: true, every: JOIN_INTERVAL });
  if (!data) return null;
  const isOpenToAll = game.status !== "closed" && ["open", "player"].includes(game.submit);
  const invitation = t(isOpenToAll ? "scanToJoin" : "scanToFollow");
  return html`
    <section class="card join">
      <h2>${invitation}</h2>
      <img src=${withQuery("/api/join/qr.png", { ...query, _for: data.url })} alt=${invitation} />
      <p class="address">${data.url.replace(/^http:\/\/|\/$/g, "")}</p>
    </section>
  `;
}

/**
 * The departments, a few at each turn.
 * @param {{game: Game, departments: Group[], turn: number}} props
 */
export function Departments({ game, departments, turn }) {
  if (departments.length === 0) return null;
  const first = (turn % Math.ceil(departments.length / DEPARTMENT_ROWS)) * DEPARTMENT_ROWS;
  const shown = departments.slice(first, first + DEPARTMENT_ROWS);
  return html`
    <section class="card department-card">
      <${GroupTable} game=${game} kind="department" groups=${shown} />
    </section>
  `;
}
