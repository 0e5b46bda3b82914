// The `anticheat` capability: scores that were not ranked at once, followed to their outcome.
import { api, orNull } from "../../lib/api.js";
import { formatNumber } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { useData } from "../../lib/data.js";
import { recall, remember } from "../../lib/storage.js";
import { html, useState } from "../../lib/ui.js";
import { LineForm, Sheet } from "./parts.js";

/** @import { Receipt } from "../../lib/types.js" */
/** @import { Scene } from "./game.js" */

/**
 * A receipt with the score it is for. `noticed` is set once the player has seen its rejection.
 * @typedef {Receipt & {score: string, noticed?: boolean}} Followed
 */

/** @typedef {ReturnType<typeof useReceipts>} Receipts */

const t = translator({
  pending: { en: "Your score of {score} is being checked.", zh: "你的成绩 {score} 正在校验。" },
  accepted: {
    en: "Your score of {score} is about to be ranked.",
    zh: "你的成绩 {score} 即将上榜。",
  },
  suspicious: {
    en: "Your score of {score} is waiting for a review.",
    zh: "你的成绩 {score} 正在等待人工审核。",
  },
  rejected: { en: "Your score of {score} was rejected.", zh: "你的成绩 {score} 未通过校验。" },
  appealed: { en: "Your appeal for {score} has been sent.", zh: "成绩 {score} 的申诉已提交。" },
  confirmed: { en: "Your score of {score} is confirmed.", zh: "你的成绩 {score} 已通过。" },
  voided: { en: "Your score of {score} was withdrawn.", zh: "你的成绩 {score} 已被作废。" },
  comeBack: {
    en: "The outcome will show here, even if you leave and come back.",
    zh: "结果会显示在这里，离开后再回来也能看到。",
  },
  ranked: { en: "You are No. {rank} of {total}.", zh: "你在 {total} 人中排第 {rank} 名。" },
  rejection: { en: "Score rejected", zh: "成绩被拒绝" },
  appeal: { en: "Appeal", zh: "申诉" },
  explain: { en: "Think this is a mistake? Say what happened.", zh: "认为判定有误？请说明情况" },
  once: {
    en: "You can appeal each score once, and an admin will read it.",
    zh: "每条成绩可申诉一次，由管理员人工复核。",
  },
  dismiss: { en: "Dismiss", zh: "知道了" },
});

const TONES = {
  pending: "",
  accepted: "",
  suspicious: "warn",
  appealed: "warn",
  rejected: "bad",
  voided: "bad",
  confirmed: "good",
};

const MOST_FOLLOWED = 10;

/** @param {Receipt} receipt */
const isSettled = ({ status }) => status === "confirmed" || status === "voided";

/**
 * One game's followed receipts, newest first. They outlive the page.
 * @param {string} gameId
 */
export function useReceipts(gameId) {
  const key = `receipts.${gameId}`;
  const [followed, setFollowed] = useState(
    /** @type {() => Followed[]} */ (() => recall(key) ?? []),
  );

  /** @param {(before: Followed[]) => Followed[]} change */
  const edit = (change) =>
    setFollowed((before) => {
      // Another tab may have added one.
      const after = change(recall(key) ?? before);
      remember(key, after);
      return after;
    });

  /** @param {string} id */
  const dismiss = (id) => edit((all) => all.filter((each) => each.id !== id));

  /** @param {Receipt & {noticed?: boolean}} receipt */
  const update = (receipt) =>
    edit((all) =>
      all.map((each) => {
        if (each.id !== receipt.id) return each;
        return {
          score: each.score,
          noticed: each.noticed && each.status === receipt.status,
          ...receipt,
        };
      }),
    );

  /** @param {Followed} before */
  async function check({ id }) {
    const receipt = await orNull("unknown_score", orNull("unknown_game", api(`/api/scores/${id}`)));
    if (!receipt) return dismiss(id);
    update(receipt);
  }
  const open = followed.filter((receipt) => !isSettled(receipt));
  useData(() => Promise.all(open.map(check)), []);

  return {
    followed,
    update,
    dismiss,
    /**
     * @param {Receipt} receipt
     * @param {string} score
     * @returns {boolean} whether it needed following
     */
    follow(receipt, score) {
      const added =
        isSettled(receipt) || receipt.status === "accepted" ? [] : [{ ...receipt, score }];
      edit((all) =>
        [...added, ...all.filter((each) => !isSettled(each) && each.id !== receipt.id)].slice(
          0,
          MOST_FOLLOWED,
        ),
      );
      return added.length > 0;
    },
  };
}

/**
 * A notice for each followed score. A rejection also comes up over the page, once.
 * @param {{scene: Scene, receipts: Receipts}} props
 */
export function Notices({ scene, receipts }) {
  const rejected = receipts.followed.find(
    ({ status, noticed }) => status === "rejected" && !noticed,
  );
  return html`
    ${receipts.followed.map((receipt) => html`<${Notice} key=${receipt.id} ...${{ receipt, receipts }} />`)}
    ${rejected && html`<${Rejection} key=${rejected.id} receipt=${rejected} ...${{ scene, receipts }} />`}
  `;
}

/** @param {Followed} receipt */
function headline({ status, score }) {
  return t(status, { score: formatNumber(score) });
}

/** @param {{receipt: Followed, receipts: Receipts}} props */
function Notice({ receipt, receipts }) {
  const { id, status, reason, rank, total, appealable } = receipt;
  const isOver = isSettled(receipt) || status === "rejected";
  const notes = [
    status !== "appealed" && reason,
    rank && total && t("ranked", { rank, total }),
    !isOver && t("comeBack"),
  ];
  return html`
    <div class="notice receipt ${TONES[status]}" role="status">
      <div>
        <p>${headline(receipt)}</p>
        ${notes.filter(Boolean).map((note) => html`<p class="hint">${note}</p>`)}
      </div>
      ${
        appealable &&
        html`<button
          type="button"
          class="button small"
          onClick=${() => receipts.update({ ...receipt, noticed: false })}
        >
          ${t("appeal")}
        </button>`
      }
      ${isOver && html`<button type="button" class="button quiet small" onClick=${() => receipts.dismiss(id)}>${t("dismiss")}</button>`}
    </div>
  `;
}

/** @param {{scene: Scene, receipt: Followed, receipts: Receipts}} props */
function Rejection({
  scene: {
    visitor: { token },
  },
  receipt,
  receipts,
}) {
  /** @param {string} message */
  const appeal = async (message) =>
    receipts.update(
      await api(`/api/scores/${receipt.id}/appeal`, { method: "POST", body: { message }, token }),
    );
  return html`
    <${Sheet}
      title=${t("rejection")}
      onClose=${() => receipts.update({ ...receipt, noticed: true })}
    >
      <div class="notice bad">
        <p>${headline(receipt)}</p>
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
