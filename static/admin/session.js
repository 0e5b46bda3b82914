// The admin token lives in sessionStorage: it outlasts a reload, and no other tab can read it.
import { recall, remember } from "../lib/storage.js";
import { useEffect, useState } from "../lib/ui.js";

const KEY = "admin-token";
const LINK_MARK = "#token=";

/**
 * @param {string} text the admin link, or the token alone
 * @returns {string | null} null unless it could be sent in a header
 */
function tokenIn(text) {
  const [bare, fragment] = text.trim().split(LINK_MARK);
  const token = fragment ? new URLSearchParams(`token=${fragment}`).get("token") : bare;
  return token && /^[ -~]+$/.test(token) ? token : null;
}

/** @typedef {{token: string | null, refused: boolean}} Session */

/**
 * @param {string | null} token
 * @param {boolean} [refused] whether a token was offered and is no good
 * @returns {Session}
 */
function keep(token, refused = false) {
  remember(KEY, token, "sessionStorage");
  return { token, refused };
}

/** @param {string} text */
function offer(text) {
  const token = tokenIn(text);
  return keep(token, !token);
}

/** Takes the token, if there is one, out of the address bar and this history entry. */
function takeFromAddress() {
  const { hash, pathname, search } = location;
  if (!hash.startsWith(LINK_MARK)) return null;
  history.replaceState(null, "", pathname + search);
  return offer(hash);
}

const initial = takeFromAddress() ?? { token: recall(KEY, "sessionStorage"), refused: false };

export function useSession() {
  const [session, setSession] = useState(/** @type {Session} */ (initial));

  // Opening the link in a tab that already shows the console loads nothing.
  useEffect(() => {
    const follow = () => {
      const offered = takeFromAddress();
      if (offered) setSession(offered);
    };
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  return {
    ...session,
    signIn: (/** @type {string} */ text) => setSession(offer(text)),
    /** Keeps a rotated token for the next reload. The open console already uses it. */
    renew: (/** @type {string} */ token) => void keep(token),
    signOut: () => setSession(keep(null)),
    refuse: () => setSession(keep(null, true)),
  };
}
