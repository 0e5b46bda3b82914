// The form for a new webhook, and its secret, which the server tells only once.
import { translator } from "../../lib/i18n.js";
import { can } from "../../lib/server.js";
import { html, useState } from "../../lib/ui.js";
import { Choices, Field, Form, useForm } from "../form.js";
import { Card, Copyable, Modal } from "../parts.js";
import { webhookClient } from "./client.js";

/** @import { Desk } from "../types.js" */

const t = translator({
  title: { en: "Add a webhook", zh: "添加 Webhook" },
  hint: {
    en: "It is sent the events that happen from now on.",
    zh: "它会收到从现在起发生的事件。",
  },
  url: { en: "URL", zh: "URL" },
  urlHint: {
    en: "A password or a query in it is used, but not shown again.",
    zh: "其中的密码和查询参数会被使用，但不再显示。",
  },
  types: { en: "Events", zh: "事件" },
  noTypes: { en: "Choose at least one.", zh: "请至少选择一项。" },
  "period.final": { en: "A period's table is final.", zh: "某个周期的榜单已确定。" },
  "round.final": { en: "A round's table is final.", zh: "某一轮的榜单已确定。" },
  "results.revised": { en: "A final table has changed.", zh: "已确定的榜单发生了变动。" },
  games: { en: "Games", zh: "游戏" },
  gamesHint: {
    en: "Their IDs, with commas between. Leave it empty for all games.",
    zh: "填写游戏 ID，用逗号分隔。留空表示全部游戏。",
  },
  add: { en: "Add the webhook", zh: "添加" },
  added: { en: "The webhook has been added.", zh: "Webhook 已添加。" },
  secret: { en: "Signing secret", zh: "签名密钥" },
  keepSecret: {
    en: "Copy this secret now, as it is not shown again. Your server checks each event's signature with it.",
    zh: "请立即复制此密钥，它不会再次显示。你的服务器需要用它来验证每个事件的签名。",
  },
  hideSecret: { en: "I have saved it", zh: "我已保存" },
});

const TYPES = /** @type {const} */ (["period.final", "round.final", "results.revised"]);
const BLANK = { url: "", types: TYPES.join(" "), games: "" };

/** @param {string} text */
const wordsOf = (text) => text.split(/[\s,，、]+/).filter(Boolean);

/** @param {{desk: Desk}} props */
export function AddWebhook({ desk }) {
  const form = useForm(desk, ["url", "types", "games"], (name) => BLANK[name]);
  const [secret, setSecret] = useState("");

  // A page that is left is only hidden, and its dialog would block the next one unseen.
  const showsSecret = secret !== "" && desk.active;

  function add() {
    const types = wordsOf(form.text("types"));
    if (types.length === 0) return form.blame({ field: "types", explain: () => t("noTypes") });
    form.submit(async () => {
      const created = await webhookClient(desk).add({
        url: form.text("url").trim(),
        types: types.length === TYPES.length ? [] : types,
        games: wordsOf(form.text("games")),
      });
      setSecret(created.secret);
      return { text: t("added") };
    });
  }

  const choices = TYPES.map((type) => ({ value: type, label: type, hint: t(type) }));
  return html`
    <${Card} title=${t("title")} hint=${t("hint")}>
      <${Form} onSubmit=${add}>
        <${Field} ...${form.bind("url")} type="url" label=${t("url")} hint=${t("urlHint")} />
        <${Choices} ...${form.bind("types")} several label=${t("types")} choices=${choices} />
        ${
          can("games") &&
          html`<${Field}
            ...${form.bind("games")}
            autocapitalize="off"
            label=${t("games")}
            hint=${t("gamesHint")}
          />`
        }
        <button class="button primary" aria-busy=${form.busy}>${t("add")}</button>
      <//>
      ${showsSecret && html`<${Secret} desk=${desk} secret=${secret} onDone=${() => setSecret("")} />`}
    <//>
  `;
}

/**
 * A dialog, since the new webhook's card may push the form off the screen.
 * @param {{desk: Desk, secret: string, onDone: () => void}} props
 */
function Secret({ desk, secret, onDone }) {
  return html`
    <${Modal} title=${t("secret")} onClose=${onDone}>
      <p class="notice warn">${t("keepSecret")}</p>
      <${Copyable} desk=${desk} label=${t("secret")} text=${secret} />
      <form method="dialog" class="cluster end">
        <button class="button primary">${t("hideSecret")}</button>
      </form>
    <//>
  `;
}
