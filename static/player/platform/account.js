import { api, ApiError, newSubmissionId } from "../../lib/api.js";
import { refresh, useData } from "../../lib/data.js";
import { can, now } from "../../lib/server.js";
import { recall, remember } from "../../lib/storage.js";
import { useEffect, useState } from "../../lib/ui.js";

/** @import { Game, Person, Standing } from "../../lib/types.js" */

/**
 * A guest, on a server that takes no sign-ups, has no token.
 * @typedef {Person & {token?: string, expires_at?: string, region_id?: string}} User
 */

/** @typedef {ReturnType<typeof useAccount>} Account */

/** Friends see a player as online for a minute after each request with their token. */
const HEARTBEAT_INTERVAL = 40_000;
const LONGEST_RENEWAL = 3_600_000;
const SHORTEST_RENEWAL = 500;
const SIGN_UP_CHECK_INTERVAL = 120_000;

/** @returns {User | null} */
const stored = () => recall("account");

/** The player who has signed up in this browser, for all games and tabs. */
export function useAccount() {
  const [user, setUser] = useState(stored);
  const [hasLapsed, setHasLapsed] = useState(false);
  useEffect(() => {
    const follow = () => setUser(stored());
    addEventListener("storage", follow);
    return () => removeEventListener("storage", follow);
  }, []);

  /** @param {User | null} next */
  function save(next) {
    remember("account", next);
    setUser(next);
    setHasLapsed(false);
  }

  /**
   * Takes in what the server says of a user, unless they have signed out meanwhile.
   * @param {Partial<User>} news
   */
  const merge = (news) =>
    setUser((before) => {
      if (!before || before.user_id !== news.user_id) return before;
      const after = { ...before, ...news };
      remember("account", after);
      return after;
    });

  /**
   * Asks the server about the user, and signs them out if it no longer takes their token.
   * @param {string} user_id
   * @param {(path: string, token?: string) => Promise<Partial<User>>} ask
   */
  async function learn(user_id, ask) {
    try {
      merge(await ask(pathOf({ user_id }), user?.token));
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 401)) throw error;
      if (stored()?.user_id !== user_id) return;
      save(null);
      setHasLapsed(true);
    }
  }

  /** @param {string} user_id */
  const renew = (user_id) =>
    learn(user_id, (path, token) => api(`${path}/token`, { method: "POST", token }));
  const halfLife = (Date.parse(user?.expires_at ?? "") - now()) / 2 || LONGEST_RENEWAL;
  const every = Math.min(Math.max(halfLife, SHORTEST_RENEWAL), LONGEST_RENEWAL);
  useData(renew, user?.token ? [user.user_id] : null, { quiet: true, every });

  const server = useData(api, user?.token ? null : ["/api/capabilities"], {
    quiet: true,
    every: SIGN_UP_CHECK_INTERVAL,
  });

  /**
   * @param {{name: string, region_id?: string}} body
   * @returns {Promise<User>}
   */
  async function signUp(body) {
    const created = { ...body, ...(await api("/api/users", { method: "POST", body })) };
    save(created);
    return created;
  }

  return {
    user,
    /** The token has expired or been withdrawn. */
    hasLapsed,
    /** @type {boolean | undefined} whether the server lets a newcomer sign up, once that is known */
    isSignUpOpen: server.data?.signup,
    signUp,
    /** @type {(user_id: string, version: unknown) => Promise<void>} */
    readDetails: (user_id) =>
      learn(user_id, async (path, token) => ({ region_id: "", ...(await api(path, { token })) })),
    signOut: () => save(null),
    /** @param {{name?: string, region_id?: string}} body */
    async edit(body) {
      if (!user) return;
      merge({ ...body, ...(await api(pathOf(user), { method: "PUT", body, token: user.token })) });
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

/** @param {{user_id: string}} user */
export function pathOf({ user_id }) {
  return `/api/users/${encodeURIComponent(user_id)}`;
}
