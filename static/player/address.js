// What is on show lives in the address, so that it can be shared and the back button undoes a step.
import { withQuery } from "../lib/api.js";
import { html, useLayoutEffect, useState } from "../lib/ui.js";

/**
 * @typedef {"game" | "round" | "dimension" | "date" | "period" | "scope" | "region" | "tier"
 *   | "department" | "team" | "page" | "around"} Part
 * @typedef {Partial<Record<Part, string>>} Address
 */

/** The changes that widen a board to all its players. */
export const EVERYONE = { region: "", tier: "", department: "", team: "" };

/** @returns {Address} */
export function address() {
  return Object.fromEntries(new URLSearchParams(location.search));
}

/** Call this in the root component, which then redraws at each step. */
export function useAddress() {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const follow = () => redraw({});
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);
  return address();
}

/**
 * Another board starts at its top, and another game keeps only the dimension.
 * @param {Address} changes an empty value removes that part
 */
function hrefOf(changes) {
  const { dimension, ...rest } = address();
  const kept = changes.game ? {} : { ...rest, page: "", around: "" };
  const parts = Object.entries({ ...kept, dimension, ...changes }).filter(([, value]) => value);
  return withQuery(location.pathname, Object.fromEntries(parts));
}

/** @param {Address} changes */
export function go(changes) {
  const href = hrefOf(changes);
  if (href !== location.pathname + location.search) history.pushState(null, "", href);
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * Other props become the anchor's attributes.
 * @param {{to: Address, current?: boolean, onFollow?: () => void}} props
 */
export function Link({ to, current, onFollow, ...attributes }) {
  /** @param {MouseEvent} event */
  const follow = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(to);
    onFollow?.();
  };
  return html`<a
    href=${hrefOf(to)}
    aria-current=${current ? "true" : undefined}
    onClick=${follow}
    ...${attributes}
  />`;
}
