// What a page remembers is a convenience, so a browser that refuses storage only forgets it.

/**
 * @param {string} key
 * @param {"localStorage" | "sessionStorage"} [area]
 * @returns {any} what was remembered, or null
 */
export function recall(key, area = "localStorage") {
  try {
    return JSON.parse(window[area].getItem(`ladder.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value anything JSON can hold
 * @param {"localStorage" | "sessionStorage"} [area]
 */
export function remember(key, value, area = "localStorage") {
  try {
    window[area].setItem(`ladder.${key}`, JSON.stringify(value));
  } catch (error) {
    console.warn(`Could not remember ${key}`, error);
  }
}

/**
 * @param {string} prefix of the keys to forget
 * @param {"localStorage" | "sessionStorage"} [area]
 */
export function forgetAll(prefix, area = "localStorage") {
  try {
    const keys = Object.keys(window[area]).filter((key) => key.startsWith(`ladder.${prefix}`));
    for (const key of keys) window[area].removeItem(key);
  } catch (error) {
    console.warn(`Could not forget ${prefix}`, error);
  }
}
