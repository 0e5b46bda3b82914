// What a page shows in place of a private game.
import { api } from "./api.js";
import { useData } from "./data.js";
import { translator } from "./i18n.js";
import { signInLink } from "./staff.js";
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
  signIn: { en: "Sign in with your work account", zh: "使用工作账号登录" },
});

/** @param {{code: string} | undefined} error */
export const isShutOut = (error) => error?.code === "private_game";

export function Gate() {
  const server = useData(api, ["/api/capabilities"], { quiet: true }).data;
  return html`
    <div class="gate">
      <h2 role="alert">${t("title")}</h2>
      <p class="muted">${t(server?.company_sign_in ? "needEither" : "needLink")}</p>
      ${server?.company_sign_in && html`<a class="button primary" href=${signInLink()}>${t("signIn")}</a>`}
    </div>
  `;
}
