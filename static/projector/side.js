import { api, withQuery } from "../lib/api.js";
import { useData } from "../lib/data.js";
import { periodQuery, useGroupTable } from "../lib/game.js";
import { GROUP_KINDS, groupRule, GroupTable } from "../lib/groups.js";
import { useImage } from "../lib/image.js";
import { html } from "../lib/ui.js";
import { t } from "./words.js";

/** @import { Reading } from "../lib/data.js" */
/** @import { Dimension, Game, GroupKind } from "../lib/types.js" */

const JOIN_INTERVAL = 60_000;
const GROUP_ROWS = 5;
/** Of thousands of teams the wall shows the first few pages, so that the leaders come round again. */
const MOST_PAGES = 8;

/**
 * The address and its QR code. The address is read again now and then, as a laptop may change networks.
 * @param {{game: Game}} props
 */
export function Join({ game }) {
  const query = { game: game.game_id };
  const { data } = useData(api, ["/api/join", { query }], { quiet: true, every: JOIN_INTERVAL });
  const code = useImage(data && withQuery("/api/join/qr.png", { ...query, _for: data.url }));
  if (!data) return null;
  const isOpenToAll = game.status !== "closed" && ["open", "player"].includes(game.submit);
  const invitation = t(isOpenToAll ? "scanToJoin" : "scanToFollow");
  return html`
    <section class="card join">
      <h2>${invitation}</h2>
      ${code && html`<img src=${code} alt=${invitation} />`}
      <p class="address">${data.url.replace(/^http:\/\/|\/$/g, "")}</p>
    </section>
  `;
}

/**
 * Each kind of group that the game has, a few groups at each turn.
 * @param {{game: Game, dimension: Dimension, turn: number}} props
 */
export function Groups({ game, dimension, turn }) {
  const query = periodQuery({ dimension });
  /** @type {Reading<{totals: Record<GroupKind, number>}>} */
  const counts = useData(api, [`/api/games/${game.game_id}/groups`, { query }]);
  const views = GROUP_KINDS.flatMap((kind) => {
    const length = Math.min(Math.ceil((counts.last?.totals[kind] ?? 0) / GROUP_ROWS), MOST_PAGES);
    return Array.from({ length }, (_, page) => ({ dimension, kind, offset: page * GROUP_ROWS }));
  });
  const table = useGroupTable(game.game_id, views[turn % views.length], GROUP_ROWS).last;
  if (!table) return null;
  return html`
    <section class="card group-card">
      <${GroupTable} game=${game} kind=${table.view.kind} groups=${table.entries} />
      <p class="muted">${groupRule(game)}</p>
    </section>
  `;
}
