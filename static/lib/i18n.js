import { language, locale, switchLanguage } from "./language.js";
import { html, useEffect, useState } from "./ui.js";

export { language, locale, translator } from "./language.js";

document.documentElement.lang = locale();

/** Call this in a page's root component, which then redraws when the language is switched. */
export function useLanguage() {
  const [shown, show] = useState(language);
  useEffect(() => {
    const follow = () => show(language());
    follow();
    addEventListener("languagechange", follow);
    return () => removeEventListener("languagechange", follow);
  }, []);
  return shown;
}

/** A button that offers the other language, in that language. */
export function LanguageSwitch() {
  const other = language() === "zh" ? "en" : "zh";
  return html`
    <button type="button" class="button quiet" lang=${other} onClick=${switchLanguage}>
      ${other === "zh" ? "中文" : "English"}
    </button>
  `;
}
