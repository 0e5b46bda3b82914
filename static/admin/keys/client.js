// The requests and replies of named keys.

/** @import { Role } from "../roles.js" */
/** @import { Desk } from "../types.js" */

/** @typedef {{name: string, role: Role, games?: string[]}} KeySettings without `games`, it is for all */

/** @typedef {KeySettings & {id: string, created_at: string}} NamedKey */

/** @typedef {NamedKey & {key: string}} NewKey the only reply that has the key itself */

/** @param {Desk} desk */
export function keyClient({ admin: { call } }) {
  return {
    /** @type {() => Promise<{keys: NamedKey[]}>} */
    list: () => call("/api-keys"),
    /** @type {(settings: KeySettings) => Promise<NewKey>} */
    make: (settings) => call("/api-keys", { method: "POST", body: settings }),
    /** @type {(id: string) => Promise<unknown>} */
    revoke: (id) => call(`/api-keys/${id}`, { method: "DELETE" }),
  };
}
