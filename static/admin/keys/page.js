// The Keys page: a key of their own for each colleague, screen and program.
import { can } from "../../lib/server.js";
import { html, useState } from "../../lib/ui.js";
import { lazy, NOW_AND_THEN, useLoad } from "../loading.js";
import { keyClient } from "./client.js";
import { Handover } from "./handover.js";
import { KeyList } from "./list.js";
import { MakeKey } from "./make.js";

/** @import { ApiError } from "../../lib/api.js" */
/** @import { Desk } from "../types.js" */
/** @import { KeySettings, NamedKey, NewKey } from "./client.js" */

const Secrets = lazy(async () => (await import("./secrets.js")).Secrets);

/** @param {{desk: Desk}} props */
export function Keys({ desk }) {
  const client = keyClient(desk);
  const list = useLoad(desk, client.list, [], NOW_AND_THEN);
  const [made, setMade] = useState(/** @type {NewKey | null} */ (null));
  // A request that got no answer may still have made a key, which nobody then holds.
  const [unanswered, setUnanswered] = useState(/** @type {string[]} */ ([]));
  const [knownIds] = useState(() => new Set());

  /** @param {KeySettings} settings */
  async function make(settings) {
    const namesakes = list.last?.keys.filter(({ name }) => name === settings.name) ?? [];
    if (!unanswered.includes(settings.name)) namesakes.forEach(({ id }) => knownIds.add(id));
    try {
      const key = await client.make(settings);
      knownIds.add(key.id);
      setMade(key);
    } catch (error) {
      if (!(/** @type {ApiError} */ (error).isRefusal))
        setUnanswered([...unanswered, settings.name]);
      throw error;
    }
  }

  /** @param {NamedKey} key */
  const wasNeverShown = ({ id, name }) => unanswered.includes(name) && !knownIds.has(id);

  // A page that is left is only hidden, and its dialog would block the next one unseen.
  const showsKey = made && desk.active;
  return html`
    <div class="stack">
      <div class="columns even">
        <${MakeKey} desk=${desk} make=${make} />
        <${KeyList} ...${{ desk, list, wasNeverShown }} />
      </div>
      ${can("users") && html`<${Secrets} desk=${desk} />`}
      ${showsKey && html`<${Handover} desk=${desk} made=${made} onDone=${() => setMade(null)} />`}
    </div>
  `;
}
