import { LanguageSwitch, translator } from "../lib/i18n.js";
import { html, useState } from "../lib/ui.js";
import { Field, Form } from "./form.js";
import { Brand, useTitle } from "./parts.js";

const t = translator({
  title: { en: "Organiser’s console", zh: "组织者控制台" },
  needLink: {
    en: "This page is for the organiser, and opens with the admin link.",
    zh: "本页面仅供组织者使用，需要通过管理链接进入。",
  },
  findWindow: {
    en: "Find the window that opened when Ladder was started, or run “ladder link”.",
    zh: "找到启动 Ladder 时打开的那个窗口，或者运行“ladder link”。",
  },
  findLink: { en: "Copy the whole line that looks like this:", zh: "复制形如下面这样的一整行：" },
  paste: { en: "Paste it below.", zh: "粘贴到下方。" },
  label: { en: "Admin link or token", zh: "管理链接或令牌" },
  ask: {
    en: "If someone else runs Ladder, ask them for it.",
    zh: "如果 Ladder 由别人运行，请向对方索取。",
  },
  refused: {
    en: "That link was not accepted. Copy it again, right to the end of the line.",
    zh: "这个链接无效。请重新复制，注意一直复制到行尾。",
  },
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

/** @param {{refused: boolean, signIn: (text: string) => void}} props */
export function SignIn({ refused, signIn }) {
  const [text, setText] = useState("");
  return html`
    <${Doorway}>
      <p class="muted">${t("needLink")}</p>
      <ol class="numbered">
        <li>${t("findWindow")}</li>
        <li>${t("findLink")}<code>http://…/admin#token=…</code></li>
        <li>${t("paste")}</li>
      </ol>
      <${Form} onSubmit=${() => signIn(text)}>
        <${Field}
          label=${t("label")}
          hint=${t("ask")}
          name="token"
          type="password"
          value=${text}
          onValue=${setText}
          aria-invalid=${refused}
        />
        ${refused && html`<p class="notice bad" role="alert">${t("refused")}</p>`}
        <button class="button primary">${t("signIn")}</button>
      <//>
    <//>
  `;
}
