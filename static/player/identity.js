import { api, orNull } from "../lib/api.js";
import { useData, useFeed } from "../lib/data.js";
import { QUIZ } from "../lib/game.js";
import { recall, remember } from "../lib/storage.js";
import { useLayoutEffect, useState } from "../lib/ui.js";

/** @import { Person, Standing } from "../lib/types.js" */

/** @typedef {{name: string, department?: string, user_id?: string}} Player */
/** @typedef {ReturnType<typeof useIdentity>} Identity */

const INVITATION_CHECK_INTERVAL = 600_000;

/**
 * Who is at this browser: the holder of a personal link, or else whoever last gave their name.
 * @param {string} gameId
 */
export function useIdentity(gameId) {
  const [named, setNamed] = useState(/** @type {() => Player | null} */ (() => recall("player")));
  const [token, setToken] = useState(() => takeInvitation(gameId));
  useLayoutEffect(() => {
    const follow = () => {
      setNamed(recall("player"));
      setToken(takeInvitation(gameId));
    };
    const ended = new AbortController();
    addEventListener("hashchange", follow, ended);
    addEventListener("storage", follow, ended); // Someone else has taken over in another tab.
    return () => ended.abort();
  }, []);

  const options = { quiet: true, every: INVITATION_CHECK_INTERVAL };
  const checked = useData(checkInvitation, token ? [gameId, token] : null, options).data;
  const invited = checked?.person;

  // Whoever opens a link, even one that is not valid, is not the person who gave their name before.
  /** @type {Player | null} */
  const player = token ? (invited ?? null) : named;
  const query = { name: player?.name, department: player?.department };
  const lacksId = gameId === QUIZ && player && !player.user_id;
  const found = useData(api, lacksId ? ["/api/leaderboard/player", { query }] : null, {
    quiet: true,
  });

  /** @param {Player | null} next */
  function replace(next) {
    remember("player", next);
    setNamed(next);
    remember(`invitation.${gameId}`, null);
    setToken(null);
  }

  return {
    player,
    /** @type {string | undefined} known even while they are not ranked */
    userId: player?.user_id ?? found.data?.user_id,
    invited,
    token: invited && token,
    isChecking: Boolean(token && !checked),
    isRefused: Boolean(checked && !invited),
    /** The game wants an account, and the visitor can get none. */
    isLockedOut: false,
    /** @param {Player} next */
    become(next) {
      if (!invited) replace(next);
    },
    /**
     * What tells the server whose a score is.
     * @param {Player} player as the form has them
     * @returns {Promise<{who: object, token?: string | null}>}
     */
    vouch: async (player) => ({ who: player, token: invited && token }),
    forget: () => replace(null),
  };
}

/**
 * Tells one person at this browser from the next, without waiting for the server.
 * @param {Identity} identity
 */
export function personOf({ player }) {
  return player && (player.user_id ?? JSON.stringify([player.name, player.department]));
}

/**
 * Moves a personal link's token out of the address bar, from where it would be shared by accident.
 * @param {string} gameId
 * @returns {string | null}
 */
function takeInvitation(gameId) {
  const token = new URLSearchParams(location.hash.slice(1)).get("invitation");
  if (!token) return recall(`invitation.${gameId}`);
  remember(`invitation.${gameId}`, token);
  history.replaceState(null, "", location.pathname + location.search);
  return token;
}

/**
 * @param {string} gameId
 * @param {string} token
 * @returns {Promise<{person: Person | null}>}
 */
async function checkInvitation(gameId, token) {
  // A chat program may have glued text to the link, which no header could carry.
  const options = { token: encodeURIComponent(token) };
  const person = await orNull("unauthorized", api(`/api/games/${gameId}/invitation`, options));
  if (!person) remember(`invitation.${gameId}`, null);
  return { person };
}

/**
 * Whether someone is on the quiz's board.
 * @param {Player} player
 */
export async function isRanked({ name, department }) {
  const query = { name, department };
  return Boolean(await orNull("not_ranked", api("/api/leaderboard/me", { query })));
}

/**
 * The player's own standing: null while they are unranked, undefined until it is known.
 * @param {Player | null} player
 */
export function useStanding(player) {
  const query = { name: player?.name, department: player?.department };
  const { data, error } = useData(api, player && ["/api/leaderboard/me", { query }]);
  const { standing: pushed } = useFeed();
  if (error?.code === "not_ranked") return { standing: null };
  // The stream is quicker, but does not carry the rank within a department.
  const isPushed = data && pushed?.user_id === data.user_id && pushed?.dimension === "alltime";
  /** @type {Standing | undefined} */
  const standing = isPushed ? { ...data, ...pushed } : data;
  return { standing, error };
}
