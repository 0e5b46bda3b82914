import { translator } from "./i18n.js";
import { remember } from "./storage.js";
import { html, useState } from "./ui.js";

const t = translator({
  light: { en: "Light", zh: "浅色" },
  dark: { en: "Dark", zh: "深色" },
});

const root = document.documentElement.dataset;

/** A button that offers the other theme. The splash has applied the remembered one. */
export function ThemeSwitch() {
  const [theme, setTheme] = useState(root.theme);
  const other = theme === "light" ? "dark" : "light";
  const choose = () => {
    root.theme = other;
    remember("theme", other);
    setTheme(other);
  };
  return html`<button type="button" class="button quiet" onClick=${choose}>${t(other)}</button>`;
}
