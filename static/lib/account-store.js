// The one account that this browser holds, for all games and tabs.
import { recall, remember } from "./storage.js";
import { useLayoutEffect, useState } from "./ui.js";

/** @import { Person } from "./types.js" */

/**
 * A token, with the games that it is limited to if it is.
 * @typedef {{token: string, expires_at?: string, games?: string[]}} Grant
 */

/**
 * One secret in its two forms. `isSaved` means that the player has it outside this browser.
 * @typedef {{code: string, link: string, isSaved?: boolean}} Recovery
 */

/**
 * @typedef {object} Keys
 * @property {string} [token] good in every game. A guest, on a server that takes no sign-ups, has none.
 * @property {string} [expires_at]
 * @property {Grant[]} [limited] tokens that are good in some games only, newest first
 * @property {Recovery} [recovery]
 * @property {string} [codeRequestId] what this browser asks for the account's first code with
 * @property {boolean} [isCodeElsewhere] another device has made or replaced the code
 * @property {boolean} [isFromGame] a game's server signed the player in, and can do so again
 * @property {boolean} [isReminded] the player has put off saving their code
 */

/** @typedef {Person & Keys & {region_id?: string}} User */

/** @type {Set<(state: {}) => void>} */
const redraws = new Set();
/** @type {User | null | undefined} takes the place of storage in a browser that refuses it */
let unstored;

/**
 * Reads storage each time, so that one tab never writes over what another has just learnt.
 * @returns {User | null}
 */
export function held() {
  return unstored === undefined ? recall("account") : unstored;
}

/**
 * The account, unless that user has signed out.
 * @param {string} userId
 */
export function heldBy(userId) {
  const user = held();
  return user?.user_id === userId ? user : null;
}

/** @param {User | null} user */
export function hold(user) {
  remember("account", user);
  const isStored = JSON.stringify(recall("account")) === JSON.stringify(user);
  unstored = isStored ? undefined : user;
  for (const redraw of redraws) redraw({});
}

/**
 * Changes the account, unless that user has signed out meanwhile.
 * @param {string} userId
 * @param {(user: User) => Partial<User>} changesTo
 */
export function amend(userId, changesTo) {
  const user = heldBy(userId);
  if (user) hold({ ...user, ...changesTo(user) });
}

/** Returns the account, and redraws the component when any tab changes it. */
export function useHeld() {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const follow = () => redraw({});
    redraws.add(redraw);
    addEventListener("storage", follow);
    return () => {
      redraws.delete(redraw);
      removeEventListener("storage", follow);
    };
  }, []);
  return held();
}

/**
 * The changes that add a token. A limited one leaves the account's other games as they are.
 * @param {Keys} keys
 * @param {Grant} grant
 * @returns {Keys}
 */
export function withGrant({ limited = [] }, { token, expires_at, games }) {
  if (!games) return { token, expires_at };
  const stillNeeded = limited.filter((old) => old.games?.some((game) => !games.includes(game)));
  return { limited: [{ token, expires_at, games }, ...stillNeeded] };
}

/**
 * The account's token that names a game, if it has one.
 * @param {User | null} user
 * @param {string} gameId
 */
export function grantFor(user, gameId) {
  return user?.limited?.find(({ games }) => games?.includes(gameId));
}

/**
 * The account as one game sees it, or null if its tokens are all for other games. A token that names the
 * game comes first, since only that opens a private one.
 * @param {User | null} user
 * @param {string} gameId
 * @returns {(User & Partial<Grant>) | null}
 */
export function inGame(user, gameId) {
  if (!user?.limited?.length) return user;
  const grant = grantFor(user, gameId);
  if (grant) return { ...user, ...grant };
  return user.token ? user : null;
}

/**
 * Forgets a token that the server no longer takes, and the account with it if it was the last.
 * @param {string | undefined} token
 */
export function dropToken(token) {
  const user = held();
  if (!user) return;
  const own = user.token === token ? undefined : user.token;
  const limited = user.limited?.filter((grant) => grant.token !== token);
  hold(own || limited?.length ? { ...user, token: own, limited } : null);
}

/**
 * Whether the player could sign in again if this browser forgot them.
 * @param {User} user
 */
export function hasWayBack({ recovery, isFromGame }) {
  return Boolean(recovery?.isSaved || isFromGame);
}

/** @param {{user_id: string}} user */
export function pathOf({ user_id }) {
  return `/api/users/${encodeURIComponent(user_id)}`;
}
