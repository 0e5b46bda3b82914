// The `anticheat` capability: a rejection that comes up over the page, and its appeal.
import { api } from "../../lib/api.js";
import { refresh } from "../../lib/data.js";
import { translator } from "../../lib/i18n.js";
import { html } from "../../lib/ui.js";
import { LineForm, Sheet } from "./parts.js";

/** @import { Receipt } from "../../lib/types.js" */

const t = translator({
  rejection: { en: "Score rejected", zh: "成绩被拒绝" },
  appeal: { en: "Appeal", zh: "申诉" },
  explain: { en: "Think this is a mistake? Say what happened.", zh: "认为判定有误？请说明情况" },
  once: {
    en: "You can appeal each score once, and an admin will read it.",
    zh: "每条成绩可申诉一次，由管理员人工复核。",
  },
});

/** @param {{receipt: Receipt, headline: string, token?: string | null, onClose: () => void}} props */
export function Rejection({ receipt, headline, token, onClose }) {
  /** @param {string} message */
  async function appeal(message) {
    const request = { method: "POST", body: { message }, token };
    // A refusal too may mean that the receipt on show is out of date.
    await api(`/api/scores/${receipt.id}/appeal`, request).finally(refresh);
  }
  return html`
    <${Sheet} title=${t("rejection")} onClose=${onClose}>
      <div class="notice bad">
        <p>${headline}</p>
        <p class="hint">${receipt.reason}</p>
      </div>
      ${
        receipt.appealable &&
        html`<${LineForm} primary label=${t("explain")} button=${t("appeal")} onSubmit=${appeal} />
          <p class="hint">${t("once")}</p>`
      }
    <//>
  `;
}
