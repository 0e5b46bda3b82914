import { html } from "../lib/ui.js";
import { Attempts } from "./attempts.js";
import { Changes } from "./changes.js";
import { Entry } from "./entry.js";
import { HiddenPlayers } from "./hiding.js";

/** @param {{desk: import("./types.js").Desk}} props */
export function Corrections({ desk }) {
  return html`
    <div class="columns">
      <${Attempts} desk=${desk} />
      <div class="stack">
        <${Entry} desk=${desk} />
        <${HiddenPlayers} desk=${desk} />
        <${Changes} desk=${desk} />
      </div>
    </div>
  `;
}
