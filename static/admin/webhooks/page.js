// The server's webhooks, each with its deliveries.
import { translator } from "../../lib/i18n.js";
import { html } from "../../lib/ui.js";
import { Action } from "../actions.js";
import { Loaded, OF_SERVER, useLoad } from "../loading.js";
import { Card, listOf } from "../parts.js";
import { AddWebhook } from "./add.js";
import { webhookClient } from "./client.js";
import { DeliveryList } from "./deliveries.js";

/** @import { Desk } from "../types.js" */
/** @import { Webhook } from "./client.js" */

const t = translator({
  none: { en: "No webhooks yet", zh: "还没有 Webhook" },
  purpose: {
    en: "A webhook tells your own server when results are final, so that it can pay rewards. A contest runs without one.",
    zh: "成绩确定后，Webhook 会通知你自己的服务器，以便发放奖励。举办比赛并不需要它。",
  },
  allTypes: { en: "All events", zh: "全部事件" },
  allGames: { en: "All games", zh: "全部游戏" },
  pending: { en: "{count} pending", zh: "{count} 条待投递" },
  failing: { en: "{count} failing", zh: "{count} 条正在重试" },
  test: { en: "Send a test", zh: "发送测试" },
  tested: { en: "A test is on its way.", zh: "测试消息正在发送。" },
  retry: { en: "Try all now", zh: "立即全部重试" },
  retried: { en: "The pending deliveries are on their way.", zh: "待投递的事件正在发送。" },
  remove: { en: "Delete…", zh: "删除…" },
  removeQuestion: { en: "Delete this webhook?", zh: "删除这个 Webhook？" },
  removeWarning: {
    en: "It gets no more events, and its pending deliveries are dropped. This cannot be undone.",
    zh: "它将不再收到事件，待投递的事件也会被丢弃。此操作无法撤销。",
  },
  removeAnswer: { en: "Delete the webhook", zh: "删除 Webhook" },
  removed: { en: "The webhook has been deleted.", zh: "Webhook 已删除。" },
});

/** @param {{desk: Desk}} props */
export function Webhooks({ desk }) {
  const reading = useLoad(desk, webhookClient(desk).list, [], OF_SERVER);

  /** @param {{webhooks: Webhook[]}} reply */
  const cards = ({ webhooks }) =>
    webhooks.length === 0
      ? html`<${Card} title=${t("none")}><p class="muted">${t("purpose")}</p><//>`
      : webhooks.map((hook) => html`<${WebhookCard} key=${hook.id} desk=${desk} hook=${hook} />`);

  return html`
    <div class="columns webhooks">
      <div class="stack"><${Loaded} reading=${reading}>${cards}<//></div>
      <${AddWebhook} desk=${desk} />
    </div>
  `;
}

/** @param {{desk: Desk, hook: Webhook}} props */
function WebhookCard({ desk, hook }) {
  const client = webhookClient(desk);
  const { id, url, types, games, pending, failing } = hook;
  const hint = [listOf(types) || t("allTypes"), listOf(games) || t("allGames"), id].join(" · ");
  const question = {
    title: t("removeQuestion"),
    text: t("removeWarning"),
    answer: t("removeAnswer"),
  };
  const counts = html`
    <p class="cluster">
      ${pending > 0 && html`<span class="badge">${t("pending", { count: pending })}</span>`}
      ${failing > 0 && html`<span class="badge bad">${t("failing", { count: failing })}</span>`}
    </p>
  `;

  return html`
    <${Card} title=${url} hint=${hint} aside=${counts}>
      <div class="cluster">
        <${Action} desk=${desk} look="small" run=${() => client.test(id)} done=${t("tested")}>
          ${t("test")}
        <//>
        <${Action}
          desk=${desk}
          look="small"
          disabled=${failing === 0}
          run=${() => client.retry(id)}
          done=${t("retried")}
        >
          ${t("retry")}
        <//>
        <${Action}
          desk=${desk}
          look="small quiet"
          confirm=${question}
          caution=${html`<p>${url}</p>`}
          run=${() => client.remove(id)}
          done=${t("removed")}
        >
          ${t("remove")}
        <//>
      </div>
      <${DeliveryList} desk=${desk} id=${id} />
    <//>
  `;
}
