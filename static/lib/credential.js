// The credentials that a page may offer to a private game.
import { recall, remember } from "./storage.js";

/** Every named key starts with this. */
export const KEY_PREFIX = "lk_";

/** @param {string} name */
const inFragment = (name) => new URLSearchParams(location.hash.slice(1)).get(name);

const gameInAddress = () => new URLSearchParams(location.search).get("game") || "quiz";

/** The named key in the address, less anything that a chat program has glued to it. */
export const keyInAddress = () => inFragment("token")?.match(`^${KEY_PREFIX}[A-Z2-7]+`)?.[0];

/** @type {string | undefined} */
let linkKey;

/**
 * Moves a reader's key out of the address bar, which a whole hall may see. Only this tab keeps it.
 * It also takes a link that is pasted later, which loads nothing.
 * @param {() => void} onLater
 */
export function takeLinkKey(onLater) {
  const take = () => {
    const key = keyInAddress();
    if (!key) return false;
    linkKey = key;
    remember("key", key, "sessionStorage");
    history.replaceState(null, "", location.pathname + location.search);
    return true;
  };
  if (!take()) linkKey = recall("key", "sessionStorage");
  addEventListener("hashchange", () => take() && onLater());
}

/** The account's token that names this game. Failing that, one that puts its own games on the list. */
function limitedToken() {
  /** @type {{token: string, games: string[]}[]} */
  const limited = recall("account")?.limited ?? [];
  return (limited.find(({ games }) => games.includes(gameInAddress())) ?? limited[0])?.token;
}

/** @type {() => (string | null | undefined)[]} */
let find = () => [
  recall("staff")?.token,
  inFragment("invitation") ?? recall(`invitation.${gameInAddress()}`),
  linkKey,
  limitedToken(),
  recall("account")?.token,
];

/**
 * Has the page offer one credential, and none that the browser has stored.
 * @param {() => string | null | undefined} credential
 */
export function offerOnly(credential) {
  find = () => [credential()];
}

/** They are looked up each time, so that one who has signed out is no longer let in. */
export const heldCredentials = () =>
  /** @type {string[]} */ (find().filter((each) => each && /^[ -~]+$/.test(each)));
