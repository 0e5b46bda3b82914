// Stands in for lib/i18n.js, which needs the view library.

import { recall } from "../lib/storage.js";

/** @type {"zh" | "en" | undefined} */
let spoken;

export function language() {
  return (spoken ??= (recall("language") ?? navigator.language).startsWith("zh") ? "zh" : "en");
}

export function locale() {
  return { zh: "zh-CN", en: "en" }[language()];
}

export function switchLanguage() {
  return (spoken = language() === "zh" ? "en" : "zh");
}
