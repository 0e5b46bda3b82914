// One webhook's deliveries, newest first.
import { formatMoment } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { classes, html, useEffect, useState } from "../../lib/ui.js";
import { Action } from "../actions.js";
import { Loaded, OF_SERVER, useLoad } from "../loading.js";
import { Pager } from "../pager.js";
import { webhookClient } from "./client.js";

/** @import { Desk } from "../types.js" */
/** @import { Deliveries, Delivery } from "./client.js" */

const t = translator({
  show: { en: "Deliveries to show", zh: "显示哪些投递" },
  all: { en: "All deliveries", zh: "全部投递" },
  none: { en: "There are none yet.", zh: "暂时没有。" },
  pending: { en: "Pending", zh: "待投递" },
  delivered: { en: "Delivered", zh: "已送达" },
  failed: { en: "Failed", zh: "失败" },
  attempts: { en: "{count} attempts", one: "1 attempt", zh: "已尝试 {count} 次" },
  next: { en: "Next try: {time}", zh: "下次尝试：{time}" },
  resend: { en: "Send again", zh: "重新发送" },
  resent: { en: "It is on its way again.", zh: "正在重新发送。" },
});

/** A status that is not a 2xx speaks for itself, so `bad_status` has no words. */
const FAILURES = {
  redirect: { en: "Redirects are not followed", zh: "不会跟随重定向" },
  timeout: { en: "No answer in time", zh: "响应超时" },
  unknown_host: { en: "The host was not found", zh: "找不到该主机" },
  no_connection: { en: "Could not connect", zh: "无法连接" },
  bad_certificate: { en: "The certificate is not trusted", zh: "证书不受信任" },
  bad_reply: { en: "The reply was cut off or unreadable", zh: "响应中断或无法识别" },
  event_gone: { en: "The event no longer exists", zh: "该事件已不存在" },
};

const explain = translator(FAILURES);

const TONES = { pending: "warn", delivered: "good", failed: "bad" };
const STATUSES = /** @type {const} */ (["pending", "delivered", "failed"]);
const PAGE_SIZE = 10;

/** @param {Delivery} delivery */
function progressOf({ attempts, http_status, failure = "", next_attempt_at }) {
  return [
    attempts > 0 && t("attempts", { count: attempts }),
    http_status && `HTTP ${http_status}`,
    Object.hasOwn(FAILURES, failure) && explain(/** @type {keyof typeof FAILURES} */ (failure)),
    next_attempt_at && t("next", { time: formatMoment(next_attempt_at) }),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {{desk: Desk, id: string}} props */
export function DeliveryList({ desk, id }) {
  const client = webhookClient(desk);
  const [view, setView] = useState({ status: "", offset: 0 });
  const reading = useLoad(desk, client.deliveries, [id, { ...view, top: PAGE_SIZE }], OF_SERVER);

  // The list shrinks as deliveries finish, which can leave a later page empty.
  const isPastTheEnd = view.offset > 0 && reading.data?.deliveries.length === 0;
  useEffect(() => {
    if (isPastTheEnd) setView({ ...view, offset: 0 });
  }, [isPastTheEnd]);

  /** @param {{currentTarget: HTMLSelectElement}} event */
  const choose = ({ currentTarget }) => setView({ status: currentTarget.value, offset: 0 });
  /** @param {number} offset */
  const turnTo = (offset) => setView({ ...view, offset });

  /** @param {Delivery} delivery */
  const row = (delivery) => html`
    <li key=${delivery.id}>
      <div class="grow">
        <p class="cluster">
          <span class=${classes("badge", TONES[delivery.status])}>${t(delivery.status)}</span>
          <strong>${delivery.type}</strong>
          ${delivery.game_id && html`<span>${delivery.game_id}</span>`}
          <time class="hint" datetime=${delivery.queued_at}
            >${formatMoment(delivery.queued_at)}</time
          >
        </p>
        <p>${progressOf(delivery)}</p>
        <p class="hint">${delivery.id}</p>
      </div>
      <${Action}
        desk=${desk}
        look="small"
        run=${() => client.resend(id, delivery.id)}
        done=${t("resent")}
      >
        ${t("resend")}
      <//>
    </li>
  `;

  /** @param {Deliveries} page */
  const list = ({ deliveries, total }) => html`
    ${total === 0 && html`<p class="muted">${t("none")}</p>`}
    <ul class="rows">
      ${deliveries.map(row)}
    </ul>
    <${Pager} offset=${view.offset} total=${total} size=${PAGE_SIZE} turnTo=${turnTo} />
  `;

  return html`
    <select aria-label=${t("show")} value=${view.status} onChange=${choose}>
      <option value="">${t("all")}</option>
      ${STATUSES.map((status) => html`<option value=${status}>${t(status)}</option>`)}
    </select>
    <${Loaded} reading=${reading}>${list}<//>
  `;
}
