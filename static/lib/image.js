import { api } from "./api.js";
import { useData } from "./data.js";
import { useEffect, useMemo } from "./ui.js";

/** @param {string} path */
const readBlob = (path) => api(path, { read: (response) => response.blob() });

/**
 * A URL for an image from the API, once it has come. An `img` cannot send a private game's credential.
 * @param {string | null | undefined} path
 * @returns {string | undefined}
 */
export function useImage(path) {
  const blob = useData(readBlob, path ? [path] : null, { quiet: true }).shown;
  const url = useMemo(() => blob && URL.createObjectURL(blob), [blob]);
  useEffect(() => () => url && URL.revokeObjectURL(url), [url]);
  return url;
}
