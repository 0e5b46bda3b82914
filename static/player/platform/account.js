import { api, guardTokens, newSubmissionId } from "../../lib/api.js";
import { refresh, useData } from "../../lib/data.js";
import { can, now } from "../../lib/server.js";
import {
  amend,
  dropToken,
  held,
  heldBy,
  hold,
  inGame,
  pathOf,
  useHeld,
  withGrant,
} from "../../lib/account-store.js";
import { isDeadToken, lacksCode, obtainCode, recoveryOf, withLiveToken } from "./recovery.js";

/** @import { Game, Standing } from "../../lib/types.js" */
/** @import { User } from "../../lib/account-store.js" */

/** @typedef {ReturnType<typeof useAccount>} Account */

/** Friends see a player as online for a minute after each request with their token. */
const HEARTBEAT_INTERVAL = 40_000;
const LONGEST_RENEWAL = 3_600_000;
const SHORTEST_RENEWAL = 500;
const SIGN_UP_CHECK_INTERVAL = 120_000;

guardTokens(withLiveToken);

/** @type {User | null} who was signed in on this tab until their token expired or was withdrawn */
let lapsed = null;

/**
 * The player who is signed in on this browser, as one game sees them.
 * @param {string} gameId
 */
export function useAccount(gameId) {
  const stored = useHeld();
  const user = inGame(stored, gameId);

  /** @param {User | null} next */
  function save(next) {
    lapsed = null;
    hold(next);
  }

  /**
   * Asks the server about the user, and drops their token if it is refused and no code can replace it.
   * @param {string} user_id
   * @param {(path: string, token?: string) => Promise<(user: User) => Partial<User>>} ask
   */
  async function learn(user_id, ask) {
    try {
      amend(user_id, await ask(pathOf({ user_id }), user?.token));
    } catch (error) {
      if (!isDeadToken(error)) throw error;
      if (!heldBy(user_id)) return;
      dropToken(user?.token);
      if (!held()) lapsed = user;
    }
  }

  /** @type {(user_id: string, games?: string[]) => Promise<void>} */
  const renew = (user_id, games) =>
    learn(user_id, async (path, token) => {
      const renewed = await api(`${path}/token`, { method: "POST", token });
      return (before) => withGrant(before, { ...renewed, games });
    });
  const halfLife = (Date.parse(user?.expires_at ?? "") - now()) / 2 || LONGEST_RENEWAL;
  const every = Math.min(Math.max(halfLife, SHORTEST_RENEWAL), LONGEST_RENEWAL);
  useData(renew, user?.token ? [user.user_id, user.games] : null, { quiet: true, every });
  useData(obtainCode, stored && lacksCode(stored) ? [stored.user_id] : null, { quiet: true });

  const server = useData(api, user?.token ? null : ["/api/capabilities"], {
    quiet: true,
    every: SIGN_UP_CHECK_INTERVAL,
  });

  /**
   * @param {{name: string, region_id?: string}} body
   * @returns {Promise<User>}
   */
  async function signUp(body) {
    const reply = await api("/api/users", { method: "POST", body });
    const { user_id, token, expires_at } = reply;
    const created = { ...body, user_id, token, expires_at, recovery: recoveryOf(reply) };
    save(created);
    return created;
  }

  return {
    user,
    lapsed: stored ? null : lapsed,
    /** Who is signed in, but for other games only. */
    elsewhere: user ? null : stored,
    /** Whether the way back in is a recovery code. A guest has none, and a game's player has the game. */
    isRecoverable: Boolean(stored?.recovery || (stored?.token && !stored.isFromGame)),
    /** @type {boolean | undefined} whether the server lets a newcomer sign up, once that is known */
    isSignUpOpen: server.data?.signup,
    signUp,
    /** @type {(user_id: string, version: unknown) => Promise<void>} */
    readDetails: (user_id) =>
      learn(user_id, async (path, token) => {
        const details = await api(path, { token });
        return () => ({ region_id: "", ...details });
      }),
    signOut: () => save(null),
    /** @param {{name?: string, region_id?: string}} body */
    async edit(body) {
      if (!user) return;
      const details = await api(pathOf(user), { method: "PUT", body, token: user.token });
      amend(user.user_id, () => ({ ...body, ...details }));
      await refresh();
    },
    /**
     * Who a score is from. A newcomer is signed up on the way, or made a guest if the game allows.
     * @param {string} name
     * @param {Game} game
     */
    async vouch(name, game) {
      const { token, user_id } =
        user ??
        (await signUp({ name }).catch((error) => {
          if (error.code !== "signup_closed" || game.submit !== "open") throw error;
          /** @type {User} */
          const guest = { user_id: `guest_${newSubmissionId()}`, name };
          save(guest);
          return guest;
        }));
      return { token, who: token ? {} : { user_id, name } };
    },
  };
}

/**
 * Keeps the user's name and region current. A change made elsewhere shows in their standing first.
 * @param {Account} account
 * @param {Standing | null | undefined} standing
 */
export function useDetails({ user, readDetails }, standing) {
  const version = [standing?.name, standing?.region];
  const every = can("friends") ? HEARTBEAT_INTERVAL : LONGEST_RENEWAL;
  useData(readDetails, user?.token ? [user.user_id, version] : null, { quiet: true, every });
}
