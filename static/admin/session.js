// The console's credential. A link's token lives in sessionStorage: it outlasts a reload, and no other
// tab can read it. A tab that has had no link tries the work account that is signed in.
import { clearFragment, tokenIn } from "../lib/fragment.js";
import { loseSignIn, useStaff } from "../lib/staff.js";
import { recall, remember } from "../lib/storage.js";
import { useEffect, useState } from "../lib/ui.js";

/** @import { Me } from "./types.js" */

const KEY = "admin-token";
/**
 * Takes the place of a link's token that was refused or signed out. The tab then stays at the sign-in
 * page, even after a reload, and does not turn into somebody else's work account unnoticed.
 */
const ENDED = "";

/**
 * Why the sign-in page is on show: a link was no good, or someone has no business here.
 * @typedef {"link" | Me} Refusal
 */

/** @typedef {{token: string | null, refusal?: Refusal}} Offer */

/** @typedef {ReturnType<typeof useSession>} Session */

/**
 * @param {string | null} token
 * @param {Refusal} [refusal]
 * @returns {Offer}
 */
function keep(token, refusal) {
  remember(KEY, token, "sessionStorage");
  return { token, refusal };
}

/** @param {string} text the admin link, or the token alone */
function offer(text) {
  const token = tokenIn(text) ?? text;
  const fitsInHeader = /^[ -~]+$/.test(token);
  return fitsInHeader ? keep(token) : keep(ENDED, "link");
}

/** Takes the token, if there is one, out of the address bar. */
function takeFromAddress() {
  const { hash } = location;
  if (tokenIn(hash) === null) return null;
  clearFragment();
  return offer(hash);
}

const initial = takeFromAddress() ?? { token: recall(KEY, "sessionStorage") };

export function useSession() {
  const [{ token, refusal }, setOffer] = useState(/** @type {Offer} */ (initial));
  const { staff, signOut: forgetStaff } = useStaff();

  // Opening the link in a tab that already shows the console loads nothing.
  useEffect(() => {
    const follow = () => {
      const offered = takeFromAddress();
      if (offered) setOffer(offered);
    };
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  const usesLink = token !== null;
  /** @param {Refusal} [reason] */
  const end = (reason) => setOffer(keep(usesLink ? ENDED : null, reason));

  return {
    token: usesLink || refusal ? token : staff?.token,
    refusal,
    signIn: (/** @type {string} */ text) => setOffer(offer(text.trim())),
    /** Keeps a rotated token for the next reload. The open console already uses it. */
    renew: (/** @type {string} */ rotated) => void keep(rotated),
    /** Has the tab use the work account from its next load, as when it is back from the provider. */
    chooseWorkAccount: () => void keep(null),
    /** Ends the link or the work account, whichever the console has used, and leaves the other. */
    signOut() {
      if (!usesLink) forgetStaff();
      end();
    },
    /** The server does not accept the token. */
    refuse: () => (usesLink ? end("link") : loseSignIn()),
    /** The token is good, but not for the console. A work account stays signed in to the other pages. */
    turnAway: end,
  };
}
