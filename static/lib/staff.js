// The person who has signed in with a work account in this browser, for all pages and tabs.
import { recall, remember } from "./storage.js";
import { useLayoutEffect, useState } from "./ui.js";

/**
 * @typedef {object} Staff
 * @property {string} token
 * @property {string} expires_at by this device's clock
 * @property {string} user_id
 * @property {string} name
 * @property {string} department
 * @property {"player" | "admin"} role
 */

/** What the server's redirect puts in the fragment starts so. */
const MARK = "#staff=";
// backend/httpapi/signin.go says what these two cookies are for.
const ARRIVAL_COOKIE = "ladder_arrival_";
const SIGNED_OUT_COOKIE = "ladder_signed_out";
const SIGNED_OUT_SECONDS = 30 * 86_400;
/** One timer for the whole lifetime would run late by as long as the device had slept. */
const EXPIRY_CHECK_INTERVAL = 10_000;

/** @returns {Staff | null} who is signed in, if anyone */
export const currentStaff = () => recall("staff");

/** @type {(name: string, seconds: number) => void} */
function setCookie(name, seconds) {
  document.cookie = `${name}=1; path=/; max-age=${seconds}; samesite=lax`;
}

function forget() {
  remember("staff", null);
  dispatchEvent(new StorageEvent("storage")); // The browser itself tells only the other tabs.
}

/** Leaves the browser to the next person, whom the provider will ask who they are. */
export function signOut() {
  if (!currentStaff()) return;
  setCookie(SIGNED_OUT_COOKIE, SIGNED_OUT_SECONDS);
  forget();
}

/** Takes in that the sign-in has run out, or that the server no longer accepts it. */
export function loseSignIn() {
  remember("staff-lapsed", true);
  forget();
}

/** Whether this browser's last sign-in ended by itself. */
export const hasLapsed = () => Boolean(recall("staff-lapsed"));

/** Where to go to sign in, and then come back to what is on show. */
export function signInLink() {
  // A fragment with a value in it may be a credential, which must stay out of a query string.
  const place = location.hash.includes("=") ? "" : location.hash;
  const return_to = location.pathname + location.search + place;
  return `/auth/sign-in?${new URLSearchParams({ return_to })}`;
}

/** Returns who is signed in, and redraws the component when any tab changes that. */
export function useStaff() {
  const [staff, setStaff] = useState(currentStaff);
  useLayoutEffect(() => {
    const follow = () =>
      setStaff((shown) => (shown?.token === currentStaff()?.token ? shown : currentStaff()));
    addEventListener("storage", follow);
    return () => removeEventListener("storage", follow);
  }, []);
  return { staff, signOut };
}

/** Moves a new sign-in out of the address bar, from where it would be shared by accident. */
function takeSignIn() {
  if (!location.hash.startsWith(MARK)) return;
  const fields = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const { staff: token, state, hash, expires_in, ...person } = fields;
  history.replaceState(null, "", location.pathname + location.search + (hash ? `#${hash}` : ""));

  const isOwn = document.cookie.split("; ").includes(`${ARRIVAL_COOKIE}${state}=1`);
  if (!isOwn) return;
  setCookie(ARRIVAL_COOKIE + state, 0);
  setCookie(SIGNED_OUT_COOKIE, 0);
  const expires_at = new Date(Date.now() + 1000 * Number(expires_in)).toISOString();
  remember("staff", { token, expires_at, ...person });
  remember("staff-lapsed", null);
  remember("player", null); // A name that they typed before would come back after they sign out.
}

function checkExpiry() {
  const staff = currentStaff();
  if (staff && Date.parse(staff.expires_at) <= Date.now()) loseSignIn();
}

takeSignIn();
checkExpiry();
setInterval(checkExpiry, EXPIRY_CHECK_INTERVAL);
