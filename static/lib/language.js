// The page's language. This needs no view library, so the offline page shares it.
import { recall, remember } from "./storage.js";

/** @typedef {"zh" | "en"} Language */

/**
 * One phrase in both languages. `{name}` stands for a parameter, and `one` replaces `en` when the
 * parameter `count` is 1.
 * @typedef {{en: string, zh: string, one?: string}} Phrase
 */

/** @type {Language | undefined} */
let spoken;

/** @type {(tag: string) => Language} */
const languageOf = (tag) => (/^zh/i.test(tag) ? "zh" : "en");

export function language() {
  return (spoken ??= languageOf(recall("language") ?? navigator.language));
}

/** The page's language as a tag for `Intl`, `lang` and `Accept-Language`. */
export function locale() {
  return language() === "zh" ? "zh-CN" : "en";
}

/**
 * Sets this page's language, and leaves the one that the browser remembers as it is.
 * @param {string} tag such as "en" or "zh-CN"
 */
export function speak(tag) {
  spoken = languageOf(tag);
  document.documentElement.lang = locale();
}

export function switchLanguage() {
  speak(language() === "zh" ? "en" : "zh");
  remember("language", spoken);
  dispatchEvent(new Event("languagechange"));
}

/**
 * Makes the `t(key, parameters)` of a dictionary. The type checker rejects a key that it lacks.
 * @template {string} Key
 * @param {Record<Key, Phrase>} dictionary
 * @returns {(key: Key, parameters?: Record<string, string | number>) => string}
 */
export function translator(dictionary) {
  return (key, parameters = {}) => {
    const phrase = dictionary[key];
    const singular = language() === "en" && parameters.count === 1 && phrase.one;
    return (singular || phrase[language()]).replace(/\{(\w+)\}/g, (_, name) =>
      parameters[name].toLocaleString(locale()),
    );
  };
}
