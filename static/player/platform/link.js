// Links that sign a player in: `#recovery=CODE`, and `#token=TOKEN` from a game's server.
import { api, ApiError } from "../../lib/api.js";
import { clearFragment, fieldIn, keyIn, tokenIn } from "../../lib/fragment.js";
import { language } from "../../lib/i18n.js";
import { currentStaff, signOut as signOutStaff } from "../../lib/staff.js";
import { forgetAll, recall, remember } from "../../lib/storage.js";
import { useLayoutEffect, useState } from "../../lib/ui.js";
import { hasWayBack, held, heldBy, hold, pathOf, withGrant } from "../../lib/account-store.js";
import { exchange, recoveryOf } from "./recovery.js";

/** @import { Grant, Recovery } from "../../lib/account-store.js" */

/** @typedef {{code: string} | {token: string}} SignInLink */

/**
 * Whom a link stands for.
 * @typedef {object} Newcomer
 * @property {{user_id: string, name: string, region_id?: string}} person
 * @property {Grant} grant
 * @property {Recovery} [recovery]
 */

// Both have a fixed end, so whatever a chat program has glued on is left behind.
const CODE = /^[a-z0-9]{4}(-[a-z0-9]{4}){4}/i;
const TOKEN = /^[\w-]+\.[\w-]+\.[\w-]{43}/;

const NOT_A_PLAYER = {
  code: "unauthorized",
  wording: { en: "This is not a player’s link.", zh: "这不是玩家的登录链接。" },
};

/**
 * @param {string} address or just its fragment
 * @returns {SignInLink | null}
 */
function linkIn(address) {
  const code = fieldIn(address, "recovery");
  if (code !== null) return { code: CODE.exec(code)?.[0] ?? code };
  const token = tokenIn(address);
  if (token === null || keyIn(token)) return null; // credential.js takes a named key.
  // A header cannot carry every character.
  return { token: TOKEN.exec(token)?.[0] ?? encodeURIComponent(token) };
}

/**
 * The code in what a player has typed or pasted, which may be their whole link.
 * @param {string} text
 */
export function codeIn(text) {
  const link = linkIn(text);
  return link && "code" in link ? link.code : text;
}

/**
 * Moves a link's secret out of the address bar, from where it would be shared by accident.
 * @returns {SignInLink | null}
 */
function takeLink() {
  const link = linkIn(location.hash);
  if (link) clearFragment();
  return link;
}

/** The link that this tab has yet to follow. It outlasts a reload, since the network may fail meanwhile. */
export function useLink() {
  const [link, setLink] = useState(
    /** @type {() => SignInLink | null} */ (() => takeLink() ?? recall("link", "sessionStorage")),
  );
  useLayoutEffect(() => remember("link", link, "sessionStorage"), [link]);
  useLayoutEffect(() => {
    const follow = () => {
      const next = takeLink();
      if (next) setLink(next);
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return { link, setLink };
}

/**
 * Asks the server whose a link is. Nothing in this browser changes yet.
 * @param {SignInLink} link
 * @returns {Promise<Newcomer>}
 */
export async function identify(link) {
  if ("code" in link) {
    const reply = await exchange(link.code);
    const person = await api(pathOf(reply), { token: reply.token });
    return { person, grant: reply, recovery: { ...recoveryOf(reply), isSaved: true } };
  }
  const { token } = link;
  const me = await api("/api/me", { token });
  if (me.role !== "player" || me.staff) throw new ApiError(401, NOT_A_PLAYER, language);
  const person = await api(pathOf(me), { token });
  return { person, grant: { token, games: me.games } };
}

/**
 * Whoever would be signed out by the newcomer, or null if nobody would.
 * @param {Newcomer} newcomer
 * @param {string} gameId
 * @returns {{name?: string, isAtRisk?: boolean, canSave?: boolean} | null}
 */
export function displacedBy({ person }, gameId) {
  const user = held();
  const staff = currentStaff();
  const isAnother = user && user.user_id !== person.user_id;
  if (isAnother) {
    return { name: user.name, isAtRisk: !hasWayBack(user), canSave: Boolean(user.token) };
  }
  if (staff) return { name: staff.name };
  return !user && recall(`invitation.${gameId}`) ? {} : null;
}

/** Forgets every way, other than the account, in which the pages know the person at this browser. */
export function forgetVisitor() {
  signOutStaff();
  remember("player", null);
  forgetAll("invitation.");
}

/** @param {Newcomer} newcomer */
export function signIn({ person, grant, recovery }) {
  const known = heldBy(person.user_id) ?? {};
  const code = recovery && { recovery, isCodeElsewhere: false };
  hold({ ...known, ...person, ...withGrant(known, grant), ...code, isFromGame: !recovery });
}
