import { useData } from "../lib/data.js";
import { useRef } from "../lib/ui.js";

/** @import { AdminClient } from "../admin/client.js" */
/** @import { Performance } from "../admin/types.js" */
/** @import { Plan } from "./plan.js" */

/** @typedef {{name: string, bytes: number, modified_at: string}} StoredFile */

/** @typedef {{key: string, type: string, size: number, ttl_seconds?: number}} Key */

/**
 * One that the stage lacks is null, as is the log while it cannot be read.
 * @typedef {object} Stores
 * @property {number} submissions
 * @property {number} appends
 * @property {{games: number, records: number, scores: number} | null} log
 * @property {StoredFile[]} files
 * @property {{up: boolean} & Record<"bytes" | "records" | "backlog" | "periods" | "instances", number> | null} postgres
 * @property {{up: boolean, sample: Key[]} & Record<"keys" | "bytes" | "ops_per_second", number> | null} redis
 */

/**
 * @typedef {object} Readings
 * @property {AdminClient} admin for a part that has figures of its own to fetch
 * @property {Stores} stores
 * @property {Performance} [performance]
 * @property {number} rate scores a second
 * @property {boolean} lost whether Ladder has stopped answering
 */

export const EACH_SECOND = { ofGame: false, every: 1000 };
const RATE_SAMPLES = 6;

/** The server waits for each hung store before it calls it down, and is not itself down meanwhile. */
const STORES_TIMEOUT = 20_000;

/**
 * @param {AdminClient} admin
 * @param {Plan | undefined} plan
 */
export function useReadings(admin, plan) {
  const counts = useRef(/** @type {{at: number, count: number}[]} */ ([]));

  /** @param {number} count scores since the server's start, which a restart takes back to 0 */
  function rateAt(count) {
    const at = Date.now();
    const earlier = counts.current.filter((sample) => sample.count <= count);
    counts.current = [...earlier, { at, count }].slice(-RATE_SAMPLES);
    const [first] = counts.current;
    return ((count - first.count) * 1000) / (at - first.at || 1);
  }

  /** @returns {Promise<Omit<Readings, "lost">>} */
  async function read() {
    const [stores, performance] = await Promise.all([
      admin.call("/internals", { timeout: STORES_TIMEOUT }),
      plan?.metered ? admin.call("/performance") : undefined,
    ]);
    return { admin, stores, performance, rate: rateAt(stores.submissions) };
  }

  return useData(read, plan ? [] : null, EACH_SECOND);
}
