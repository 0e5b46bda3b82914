import { orNull } from "../lib/api.js";
import { html } from "../lib/ui.js";
import { Attempts } from "./attempts.js";
import { Changes } from "./changes.js";
import { Entry } from "./entry.js";
import { HiddenPlayers } from "./hiding.js";
import { useLoad } from "./loading.js";
import { PlayerCard } from "./player.js";
import { Unlinked } from "./unlinked.js";

/** @import { Desk, Player } from "./types.js" */

/** @param {{desk: Desk}} props */
export function Corrections({ desk: outer }) {
  /** @type {(id: string) => Promise<Player | null>} */
  const read = (id) => orNull("unknown_player", outer.client.player(id));
  const organises = outer.may("organise");
  const { data: player } = useLoad(outer, read, outer.player && [outer.player.user_id]);
  // They may have been renamed since they were chosen.
  const desk = { ...outer, player: player ?? outer.player };
  return html`
    <div class="columns">
      <div class="stack">
        <${Unlinked} desk=${desk} />
        <${Attempts} desk=${desk} />
      </div>
      <div class="stack">
        ${organises && player && html`<${PlayerCard} key=${player.user_id} desk=${desk} player=${player} />`}
        <${Entry} desk=${desk} />
        ${organises && html`<${HiddenPlayers} desk=${desk} />`}
        <${Changes} desk=${desk} />
      </div>
    </div>
  `;
}
