import { LanguageSwitch, translator } from "../lib/i18n.js";
import { can } from "../lib/server.js";
import { LapseNotice, SignInButton } from "../lib/sign-in.js";
import { classes, html, useEffect, useState } from "../lib/ui.js";
import { Field, Form } from "./form.js";
import { keptMarks } from "./marks/kept.js";
import { Brand, useTitle } from "./parts.js";

/** @import { Refusal, Session } from "./session.js" */

const t = translator({
  title: { en: "Organiser’s console", zh: "组织者控制台" },
  needLink: {
    en: "This page opens with the admin link, or with a link that an admin has made for you. If you run Ladder yourself:",
    zh: "本页面需要通过管理链接，或管理员发给你的链接进入。如果 Ladder 由你自己运行：",
  },
  findWindow: {
    en: "Find the window that opened when Ladder was started, or run “ladder link”.",
    zh: "找到启动 Ladder 时打开的那个窗口，或者运行“ladder link”。",
  },
  findLink: { en: "Copy the whole line that looks like this:", zh: "复制形如下面这样的一整行：" },
  paste: { en: "Paste it below.", zh: "粘贴到下方。" },
  label: { en: "Admin link or token", zh: "管理链接或令牌" },
  ask: {
    en: "If someone else runs Ladder, ask them for a link of your own.",
    zh: "如果 Ladder 由别人运行，请向对方索取你自己的链接。",
  },
  refused: {
    en: "That link was not accepted. Copy it again, right to the end of the line. If it worked before, it has been revoked or replaced: ask for a new one.",
    zh: "这个链接无效。请重新复制，注意一直复制到行尾。如果之前可以用，说明它已被撤销或更换，请索取新的链接。",
  },
  wrongKey: {
    en: "That key is valid, but it does not open the console. Ask an admin for a scorekeeper’s or an organiser’s link.",
    zh: "这个密钥有效，但不能进入控制台。请向管理员索取记分员或组织者的链接。",
  },
  notAdmin: {
    en: "You are signed in as {name}, and that work account does not open the console. Ask an admin for a link.",
    zh: "你已登录为 {name}，但这个工作账号不能进入控制台。请向管理员索取链接。",
  },
  kept: {
    en: "{count} marks that you typed are not saved. This browser keeps them, and Marks offers to save them once you are back in.",
    one: "1 mark that you typed is not saved. This browser keeps it, and Marks offers to save it once you are back in.",
    zh: "你录入的 {count} 个成绩尚未保存。浏览器已替你留着，重新进入后可在“记分”中保存。",
  },
  signOut: { en: "Sign out of the work account", zh: "退出工作账号" },
  signIn: { en: "Sign in", zh: "进入控制台" },
  player: { en: "Here to play? Go to the leaderboard", zh: "我是选手，去看排行榜" },
});

/**
 * The frame of whatever comes before the console.
 * @param {{children: unknown}} props
 */
export function Doorway({ children }) {
  useTitle(t("title"));
  return html`
    <main class="doorway stack">
      <div class="cluster spread"><${Brand} /><${LanguageSwitch} /></div>
      <div class="card stack">
        <h1>${t("title")}</h1>
        ${children}
      </div>
      <a href="/">${t("player")}</a>
    </main>
  `;
}

/** @param {{session: Session}} props */
export function SignIn({ session }) {
  const [text, setText] = useState("");
  const hasCompanySignIn = can("company_sign_in");
  // The console that has just closed puts its marks aside after this is first drawn.
  const [count, setCount] = useState(0);
  useEffect(() => setCount(keptMarks().length), []);
  const { refusal } = session;
  const isStaff = typeof refusal === "object" && refusal.staff;

  const account = isStaff
    ? html`<button type="button" class="button" onClick=${session.signOut}>${t("signOut")}</button>`
    : html`<${SignInButton} onClick=${session.chooseWorkAccount} />`;

  return html`
    <${Doorway}>
      ${refusal ? html`<p class="notice bad" role="alert">${explain(refusal)}</p>` : html`<${LapseNotice} />`}
      ${count > 0 && html`<p class="notice warn">${t("kept", { count })}</p>`}
      ${(hasCompanySignIn || isStaff) && account}
      <p class="muted">${t("needLink")}</p>
      <ol class="numbered">
        <li>${t("findWindow")}</li>
        <li>${t("findLink")}<code>http://…/admin#token=…</code></li>
        <li>${t("paste")}</li>
      </ol>
      <${Form} onSubmit=${() => session.signIn(text)}>
        <${Field}
          label=${t("label")}
          hint=${t("ask")}
          name="token"
          type="password"
          value=${text}
          onValue=${setText}
          aria-invalid=${refusal === "link"}
        />
        <button class=${classes("button", !hasCompanySignIn && "primary")}>${t("signIn")}</button>
      <//>
    <//>
  `;
}

/** @param {Refusal} refusal */
function explain(refusal) {
  if (refusal === "link") return t("refused");
  return refusal.staff ? t("notAdmin", { name: refusal.name ?? "" }) : t("wrongKey");
}
