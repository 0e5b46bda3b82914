// The requests about webhooks.

/** @import { Desk } from "../types.js" */

/** @typedef {{url: string, types: string[], games: string[]}} Settings */
/** @typedef {Settings & {id: string, created_at: string, pending: number, failing: number}} Webhook */
/** @typedef {{id: string, secret: string}} Created */

/**
 * @typedef {object} Delivery
 * @property {string} id
 * @property {string} type
 * @property {string} [game_id]
 * @property {"pending" | "delivered" | "failed"} status
 * @property {string} queued_at
 * @property {number} attempts
 * @property {number} [http_status]
 * @property {string} [failure]
 * @property {string} [next_attempt_at]
 */

/** @typedef {{deliveries: Delivery[], total: number}} Deliveries */

/** @param {Desk} desk */
export function webhookClient({ admin: { call } }) {
  const post = { method: "POST" };
  return {
    /** @type {() => Promise<{webhooks: Webhook[]}>} */
    list: () => call("/webhooks"),
    /** @type {(settings: Settings) => Promise<Created>} */
    add: (settings) => call("/webhooks", { ...post, body: settings }),
    /** @type {(id: string) => Promise<unknown>} */
    remove: (id) => call(`/webhooks/${id}`, { method: "DELETE" }),
    /** @type {(id: string) => Promise<Delivery>} */
    test: (id) => call(`/webhooks/${id}/test`, post),
    /** @type {(id: string) => Promise<Webhook>} */
    retry: (id) => call(`/webhooks/${id}/retry`, post),
    /** @type {(id: string, page: {top: number, offset: number, status?: string}) => Promise<Deliveries>} */
    deliveries: (id, query) => call(`/webhooks/${id}/deliveries`, { query }),
    /** @type {(id: string, eventId: string) => Promise<Delivery>} */
    resend: (id, eventId) => call(`/webhooks/${id}/deliveries/${eventId}/resend`, post),
  };
}
