// How the server copes with its size: a card for each capability that has something to show.
import { can } from "../../lib/server.js";
import { html } from "../../lib/ui.js";
import { lazy } from "../loading.js";

const CARDS = {
  shards: lazy(async () => (await import("./shards.js")).Shards),
  friends: lazy(async () => (await import("./friends.js")).FriendsLatency),
  regions: lazy(async () => (await import("./regions.js")).RegionHeat),
};

/** @param {{desk: import("../types.js").Desk}} props */
export function Scale({ desk }) {
  const cards = Object.entries(CARDS).filter(([name]) => can(name));
  return html`<div class="stack">${cards.map(([, Card]) => html`<${Card} desk=${desk} />`)}</div>`;
}
