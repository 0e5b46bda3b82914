// The credentials that a page may offer to a private game.
import { grantFor, held } from "./account-store.js";
import { clearFragment, fieldIn, keyIn } from "./fragment.js";
import { currentStaff } from "./staff.js";
import { forgetAll, recall, remember } from "./storage.js";

const gameInAddress = () => new URLSearchParams(location.search).get("game") || "quiz";

/** Every reader's key that a tab keeps in sessionStorage has a name that starts so. */
export const READER_KEYS = "reader-key.";
const LINK_KEY = `${READER_KEYS}link`;

/** @type {string | null} the reader's key that this tab was opened with */
export let linkKey = null;

/**
 * Moves a reader's key out of the address bar, which a whole hall may see. Only this tab keeps it.
 * It also takes a link that is pasted later, which loads nothing.
 * @param {() => void} onLater
 */
export function takeLinkKey(onLater) {
  const take = () => {
    const key = keyIn(location.hash);
    if (!key) return false;
    linkKey = key;
    remember(LINK_KEY, key, "sessionStorage");
    clearFragment();
    return true;
  };
  if (!take()) linkKey = recall(LINK_KEY, "sessionStorage");
  addEventListener("hashchange", () => take() && onLater());
}

/** Leaves this tab to the next person, with no reader's key in it. */
export function forgetReaderKeys() {
  linkKey = null;
  forgetAll(READER_KEYS, "sessionStorage");
}

/** The account's token that names this game. Failing that, one that puts its own games on the list. */
function limitedToken() {
  const account = held();
  return (grantFor(account, gameInAddress()) ?? account?.limited?.[0])?.token;
}

/** @type {() => (string | null | undefined)[]} */
let find = () => [
  currentStaff()?.token,
  fieldIn(location.hash, "invitation") ?? recall(`invitation.${gameInAddress()}`),
  linkKey,
  limitedToken(),
  held()?.token,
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
