// Company sign-in on the player's page.
import { translator } from "../lib/i18n.js";
import { can } from "../lib/server.js";
import { lapsedText, SignInButton } from "../lib/sign-in.js";
import { hasLapsed, signOut } from "../lib/staff.js";
import { html } from "../lib/ui.js";

/** @import { Identity } from "./identity.js" */

const t = translator({
  invitation: {
    en: "Play under your own name and department.",
    zh: "登录后以你的真实姓名和部门参赛。",
  },
  needed: { en: "Sign in to enter a score.", zh: "请先登录，再提交成绩。" },
  signedIn: { en: "Signed in as", zh: "已登录：" },
  signOut: { en: "Sign out", zh: "退出登录" },
});

/**
 * Who is signed in, or the way to sign in. A personal link says who is playing by itself.
 * @param {{identity: Identity, isNeeded: boolean}} props `isNeeded` if nothing else would let them play
 */
export function StaffBar({ identity: { staff, invited }, isNeeded }) {
  if (staff) {
    return html`<p class="staff-bar cluster spread">
      <span>
        <span class="muted">${t("signedIn")}</span> <strong><bdi>${staff.name}</bdi></strong>
        ${staff.department && html` · <bdi>${staff.department}</bdi>`}
      </span>
      <button type="button" class="button quiet small" onClick=${signOut}>${t("signOut")}</button>
    </p>`;
  }
  if (invited || !can("company_sign_in")) return null;
  const reason = isNeeded ? "needed" : "invitation";
  return html`<p class="notice cluster spread">
    <span>${hasLapsed() ? lapsedText() : t(reason)}</span>
    <${SignInButton} />
  </p>`;
}
