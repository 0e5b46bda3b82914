import { recall, remember } from "./storage.js";
import { html, useEffect, useState } from "./ui.js";

/** @typedef {"zh" | "en"} Language */

/**
 * One phrase in both languages. `{name}` stands for a parameter, and `one` replaces `en` when the
 * parameter `count` is 1.
 * @typedef {{en: string, zh: string, one?: string}} Phrase
 */

/** @type {Language} */
let current = /^zh/i.test(recall("language") ?? navigator.language) ? "zh" : "en";
document.documentElement.lang = locale();

export function language() {
  return current;
}

/** The page's language as a tag for `Intl`, `lang` and `Accept-Language`. */
export function locale() {
  return current === "zh" ? "zh-CN" : "en";
}

/** @param {Language} next */
export function setLanguage(next) {
  current = next;
  remember("language", next);
  document.documentElement.lang = locale();
  dispatchEvent(new Event("languagechange"));
}

/** Call this in a page's root component, which then redraws when the language is switched. */
export function useLanguage() {
  const [shown, show] = useState(current);
  useEffect(() => {
    const follow = () => show(current);
    follow();
    addEventListener("languagechange", follow);
    return () => removeEventListener("languagechange", follow);
  }, []);
  return shown;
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
    const singular = current === "en" && parameters.count === 1 && phrase.one;
    return (singular || phrase[current]).replace(/\{(\w+)\}/g, (_, name) =>
      parameters[name].toLocaleString(locale()),
    );
  };
}

/** A button that offers the other language, in that language. */
export function LanguageSwitch() {
  const other = current === "zh" ? "en" : "zh";
  return html`
    <button type="button" class="button quiet" lang=${other} onClick=${() => setLanguage(other)}>
      ${other === "zh" ? "中文" : "English"}
    </button>
  `;
}
