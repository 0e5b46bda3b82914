import { api, orNull } from "../lib/api.js";
import { useData, useFeed } from "../lib/data.js";
import { recall, remember } from "../lib/storage.js";
import { useEffect, useState } from "../lib/ui.js";

/** @import { Person, Standing } from "../lib/types.js" */

/** @typedef {{name: string, department?: string}} Player */
/** @typedef {ReturnType<typeof useIdentity>} Identity */

const INVITATION_CHECK_INTERVAL = 600_000;

/**
 * Who is at this browser: the holder of a personal link, or else whoever last gave their name.
 * @param {string} gameId
 */
export function useIdentity(gameId) {
  const [named, setNamed] = useState(/** @type {() => Player | null} */ (() => recall("player")));
  const [token, setToken] = useState(() => takeInvitation(gameId));
  useEffect(() => {
    const take = () => setToken(takeInvitation(gameId));
    addEventListener("hashchange", take);
    return () => removeEventListener("hashchange", take);
  }, []);

  const options = { quiet: true, every: INVITATION_CHECK_INTERVAL };
  const checked = useData(checkInvitation, token ? [gameId, token] : null, options).data;
  const invited = checked?.person;

  /** @param {Player | null} player */
  const become = (player) => {
    remember("player", player);
    setNamed(player);
  };

  return {
    /** @type {Player | null} */
    player: invited ?? named,
    invited,
    token: invited && token,
    isChecking: Boolean(token && !checked),
    isRefused: Boolean(checked && !invited),
    become,
    /**
     * What tells the server whose a score is.
     * @param {Player} player as the form has them
     * @returns {Promise<{who: object, token?: string | null}>}
     */
    vouch: async (player) => ({ who: player, token: invited && token }),
    forget() {
      become(null);
      remember(`invitation.${gameId}`, null);
      setToken(null);
    },
  };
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
