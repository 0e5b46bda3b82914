import { grantFor, held } from "../lib/account-store.js";
import { api, orNull } from "../lib/api.js";
import { useData, useFeed } from "../lib/data.js";
import { clearFragment, fieldIn } from "../lib/fragment.js";
import { QUIZ } from "../lib/game.js";
import { currentStaff, loseSignIn, useStaff } from "../lib/staff.js";
import { recall, remember } from "../lib/storage.js";
import { useLayoutEffect, useState } from "../lib/ui.js";

/** @import { Entry, Game, Person, Standing } from "../lib/types.js" */

/** @typedef {{name: string, department?: string, user_id?: string}} Player */
/** @typedef {ReturnType<typeof useIdentity>} Identity */

/** How often the server is asked whether a link or a sign-in still holds. */
const CHECK = { quiet: true, every: 600_000 };

/**
 * Who is at this browser: the holder of a personal link, or else the person signed in with a work
 * account, or else whoever last gave their name.
 * @param {string} gameId
 */
export function useIdentity(gameId) {
  const local = useLinkOrName(gameId);
  const { staff } = useStaff();
  useData(checkSignIn, staff && [staff.token], CHECK);
  if (!staff || local.invited || local.isChecking) return { ...local, staff: null };

  // A work account is like a personal link: the server knows whose a score is from its token.
  const { user_id, name, department, token } = staff;
  /** @type {Person} */
  const person = { user_id, name, department };
  return {
    ...local,
    staff: person,
    player: person,
    userId: user_id,
    invited: person,
    token,
    become() {},
    learn() {},
    loseLink: loseSignIn,
    vouch: /** @type {typeof local.vouch} */ (async () => ({ who: {}, token })),
  };
}

/** @param {string} token */
async function checkSignIn(token) {
  await api("/api/me", { token }).catch((error) => {
    if (error.status !== 401) throw error;
    if (currentStaff()?.token === token) loseSignIn();
  });
}

/** @param {string} gameId */
function useLinkOrName(gameId) {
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

  const checked = useData(checkInvitation, token ? [gameId, token] : null, CHECK).data;
  const [news, setNews] = useState(/** @type {{of?: Person, details?: Player}} */ ({}));
  const [replacedToken, setReplacedToken] = useState(/** @type {string | null} */ (null));
  const holder = token === replacedToken ? undefined : (checked?.person ?? undefined);
  /** @type {Person | undefined} */
  const invited = holder && news.of === holder ? { ...holder, ...news.details } : holder;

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
     * Takes in the name and department that the board has for the player. The id stays the one that
     * this browser first had, which is theirs again if a merge is undone.
     * @param {Entry} entry
     */
    learn({ user_id, name, department }) {
      if (holder) setNews({ of: holder, details: { name, department } });
      else if (!token && named) replace({ user_id: named.user_id ?? user_id, name, department });
    },
    /** Takes in that the server no longer accepts the personal link. */
    loseLink() {
      remember(`invitation.${gameId}`, null);
      setReplacedToken(token);
    },
    /**
     * What tells the server whose a score is.
     * @param {Player} player as the form has them
     * @returns {Promise<{who: object, token?: string | null}>}
     */
    vouch: async (player) => (invited ? { who: {}, token } : { who: player }),
    forget: () => replace(null),
  };
}

/**
 * Keeps the player's details as the board has them, since the organiser may rename, move or merge them.
 * @param {Identity} identity
 * @param {Entry | null | undefined} standing
 */
export function useCurrentDetails({ player, learn }, standing) {
  const isCurrent =
    player?.user_id && player.name === standing?.name && player.department === standing.department;
  useLayoutEffect(() => {
    if (standing && !isCurrent) learn(standing);
  }, [isCurrent, standing?.user_id, standing?.name, standing?.department]);
}

/**
 * Whether the visitor has nothing to play a private game with. That takes a personal link, a work account
 * or a token that names the game. An account that they made on the site would not do.
 * @param {Game} game
 * @param {Identity} identity
 */
export function mayOnlyRead(game, { invited }) {
  return game.visibility === "private" && !invited && !grantFor(held(), game.game_id);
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
  const token = fieldIn(location.hash, "invitation");
  if (!token) return recall(`invitation.${gameId}`);
  remember(`invitation.${gameId}`, token);
  clearFragment();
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
 * Finds a player on the quiz's board: by their id if they have one, and otherwise by name.
 * @param {Player} player
 * @param {number} [round] a past one
 * @returns {Promise<Standing>}
 */
export function readStanding({ user_id, name, department }, round) {
  const query = user_id ? { user_id } : { name, department };
  return api("/api/leaderboard/me", { query: { ...query, round } });
}

/**
 * The player's own standing: null while they are unranked, undefined until it is known.
 * @param {Player | null} player
 * @param {number} [round] a past one
 */
export function useStanding(player, round) {
  const sought = player?.user_id ? { user_id: player.user_id, name: "" } : player;
  const { data, error } = useData(readStanding, sought && [sought, round]);
  const feed = useFeed();
  const pushed = round ? undefined : feed.standing;
  if (error?.code === "not_ranked") return { standing: null };
  // The stream is quicker, but does not carry the rank within a department.
  const isPushed = data && pushed?.user_id === data.user_id && pushed?.dimension === "alltime";
  /** @type {Standing | undefined} */
  const standing = isPushed ? { ...pushed, department_rank: data.department_rank } : data;
  return { standing, error };
}
