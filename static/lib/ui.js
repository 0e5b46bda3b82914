// The one place that knows which view library the pages use.
import htm from "htm";
import { h } from "preact";

export { render } from "preact";
export {
  useCallback,
  useEffect,
  useId,
  useLayoutEffect,
  useMemo,
  useReducer,
  useRef,
  useState,
} from "preact/hooks";

/** Builds a view from a template. Interpolated values are always text, never markup. */
export const html = htm.bind(h);

/**
 * Joins the class names that are not false or empty.
 * @param {...(string | false | null | undefined)} names
 */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}
