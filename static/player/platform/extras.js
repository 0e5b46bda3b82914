// The modules of later capabilities. Each is null on a server without it.
// None may import this module, even through another: the two would wait for each other for ever.
import { can } from "../../lib/server.js";

export const [friends, regions, tiers, screening] = await Promise.all([
  can("friends") ? import("./friends.js") : null,
  can("regions") ? import("./regions.js") : null,
  can("tiers") ? import("./tiers.js") : null,
  can("anticheat") ? import("./screening.js") : null,
]);
