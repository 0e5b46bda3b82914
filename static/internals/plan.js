// Which parts are drawn. Each capability's module swaps some of them, as its stage does.
import { api } from "../lib/api.js";
import { firstPlan } from "./one-process.js";

/**
 * Each part is a component that takes the readings.
 * @typedef {object} Plan
 * @property {string} stage
 * @property {boolean} [metered] whether the server measures its performance
 * @property {Function[]} entry
 * @property {Function[]} log
 * @property {Function} [screening] beside the log
 * @property {Function} ranks
 * @property {Function} [shards] drawn inside the ranks
 * @property {Function[]} delivery
 */

/** @type {Record<string, () => Promise<{swap: (plan: Plan) => void}>>} */
const SWAPS = {
  live: () => import("./live.js"),
  cluster: () => import("./cluster.js"),
  shards: () => import("./shards.js"),
  anticheat: () => import("./screening.js"),
};

/** @returns {Promise<Plan>} */
export async function readPlan() {
  const { stage, capabilities } = await api("/api/capabilities");
  const present = Object.entries(SWAPS).filter(([name]) => capabilities.includes(name));
  const modules = await Promise.all(present.map(([, load]) => load()));
  const plan = { stage, metered: capabilities.includes("metrics"), ...firstPlan() };
  for (const { swap } of modules) swap(plan);
  return plan;
}
