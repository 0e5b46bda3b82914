// What a page shows in place of a private game.
import { translator } from "./i18n.js";
import { can } from "./server.js";
import { LapseNotice, SignInButton } from "./sign-in.js";
import { html } from "./ui.js";

const t = translator({
  title: { en: "This leaderboard is private", zh: "该排行榜不公开" },
  needLink: {
    en: "Open the link that the organiser gave you. If it no longer works, ask for a new one.",
    zh: "请打开组织者发给你的链接。如果链接已失效，请向组织者索取新的链接。",
  },
  needEither: {
    en: "Sign in, or open the link that the organiser gave you.",
    zh: "请登录，或打开组织者发给你的链接。",
  },
});

/** @param {{code: string} | undefined} error */
export const isShutOut = (error) => error?.code === "private_game";

/**
 * @param {object} props
 * @param {boolean} [props.onlyByLink] the page would not use a work account
 * @param {unknown} [props.children] what to add if a sign-in has run out
 */
export function Gate({ onlyByLink, children }) {
  const offersSignIn = can("company_sign_in") && !onlyByLink;
  return html`
    <div class="gate">
      <h2 role="alert">${t("title")}</h2>
      ${offersSignIn && html`<${LapseNotice}>${children}<//>`}
      <p class="muted">${t(offersSignIn ? "needEither" : "needLink")}</p>
      ${offersSignIn && html`<${SignInButton} />`}
    </div>
  `;
}
