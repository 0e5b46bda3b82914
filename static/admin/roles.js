// What the roles are called. What the console offers depends on permissions, never on these names.
import { translator } from "../lib/i18n.js";

/** @import { Me, Permission } from "./types.js" */

const NAMES = {
  scorekeeper: { en: "Scorekeeper", zh: "记分员" },
  organiser: { en: "Organiser", zh: "组织者" },
  reader: { en: "Reader", zh: "只读" },
  admin: { en: "Admin", zh: "管理员" },
  server: { en: "Game server", zh: "游戏服务器" },
  metrics: { en: "Metrics", zh: "监控指标" },
};

const nameOf = translator(NAMES);

/** @typedef {keyof typeof NAMES} Role one that a named key can have */

export const ROLES = /** @type {Role[]} */ (Object.keys(NAMES));

/** @param {string} role */
export const roleName = (role) =>
  Object.hasOwn(NAMES, role) ? nameOf(/** @type {Role} */ (role)) : role;

/** @type {(me: Me, permission: Permission) => boolean} */
export const may = (me, permission) => me.permissions.includes(permission);

/** @type {(me: Me, gameId: string) => boolean} */
export const covers = (me, gameId) => !me.games || me.games.includes(gameId);
