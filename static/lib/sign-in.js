// What every page says to someone who could sign in with a work account.
import { translator } from "./i18n.js";
import { hasLapsed, signInLink } from "./staff.js";
import { html } from "./ui.js";

const t = translator({
  signIn: { en: "Sign in with your work account", zh: "使用工作账号登录" },
  lapsed: { en: "Your sign-in has expired.", zh: "登录已过期。" },
});

export const lapsedText = () => t("lapsed");

/**
 * Says that the last sign-in has run out, if it has.
 * @param {{children?: unknown}} props what to add
 */
export function LapseNotice({ children }) {
  return hasLapsed() && html`<p class="notice warn" role="alert">${lapsedText()} ${children}</p>`;
}

/** @param {{onClick?: () => void}} props */
export function SignInButton({ onClick }) {
  return html`<a class="button primary" href=${signInLink()} onClick=${onClick}>${t("signIn")}</a>`;
}
