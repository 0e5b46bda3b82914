// A notice for each score that the player has sent, which says what is true of it now.
import { api } from "../lib/api.js";
import { useData } from "../lib/data.js";
import { formatPart } from "../lib/days.js";
import { formatScore } from "../lib/format.js";
import { language, translator } from "../lib/i18n.js";
import { can } from "../lib/server.js";
import { html, useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { AskFirst } from "./ask.js";
import { isDisputed } from "./sent.js";

/** @import { Reading } from "../lib/data.js" */
/** @import { Game, Receipt, Standing } from "../lib/types.js" */
/** @import { Sent, SentScores } from "./sent.js" */

/**
 * Draws a rejection over the page, with the way to appeal it.
 * @typedef {(receipt: Receipt, headline: string, onClose: () => void) => unknown} DrawRejection
 */

/**
 * @typedef {object} Props
 * @property {Game} game
 * @property {SentScores} sent
 * @property {Standing | null | undefined} standing the player's of all time, as the page shows it
 * @property {Receipt} [reply] the answer to the score just sent, which serves until it is read again
 * @property {boolean} isEntering the form holds another score, which "Saved" would seem to be about
 * @property {DrawRejection} [drawRejection]
 */

const t = translator({
  saved: { en: "Saved.", zh: "提交成功。" },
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
  countedEarlier: {
    en: "Your score of {score} counted in an earlier round. It does not count in this one.",
    zh: "你的成绩 {score} 已计入之前的一轮，不计入本轮。",
  },
  unknown: {
    en: "Your score of {score} cannot be looked up just now.",
    zh: "暂时无法查询你的成绩 {score}。",
  },

  ranked: {
    en: "You are No. {rank} of {total}{board}.",
    zh: "你在{board} {total} 人中排第 {rank} 名。",
  },
  bestStands: {
    en: "Your best score still stands, at No. {rank}{board}.",
    zh: "保留你的最好成绩，{board}排第 {rank} 名。",
  },
  allTime: { en: " on the overall all-time board", zh: "全体总榜" },
  frozen: { en: "Ranks will move when the freeze ends.", zh: "揭榜后即可看到最新排名。" },
  unranked: { en: "You are not on the board.", zh: "榜上目前没有你的成绩。" },
  added: { en: "{score} was added to your total.", zh: "本次的 {score} 已计入总分。" },
  standsFor: { en: "You entered {score} for {part}.", zh: "{part}提交的成绩是 {score}。" },
  ofEarlierRound: { en: "It was sent in an earlier round.", zh: "这是之前一轮的成绩。" },
  comeBack: {
    en: "The outcome will show here, even if you leave and come back.",
    zh: "结果会显示在这里，离开后再回来也能看到。",
  },

  appeal: { en: "Appeal", zh: "申诉" },
  dismiss: { en: "Dismiss", zh: "知道了" },
  losesAppeal: {
    en: "Once this notice is gone, you cannot appeal the score.",
    zh: "关闭这条通知后，就无法再申诉该成绩。",
  },
  giveUpAppeal: { en: "Give up the appeal", zh: "放弃申诉" },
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

/** @param {Receipt} receipt */
const isSettled = ({ status }) => status === "confirmed" || status === "voided";

/** @param {Props} props */
export function Receipts(props) {
  const { scores } = props.sent;
  return scores.map((score) => html`<${Notice} key=${score.id} score=${score} ...${props} />`);
}

/**
 * Reading a receipt reads the log, which most of a crowd need not do at each change to the game: whatever
 * befalls the score that a player is ranked by shows in their own entry.
 * @param {Sent} score
 * @param {Props} props
 * @returns {Reading<Receipt>}
 */
function useReceipt({ id }, { game, standing }) {
  const entry = standing ? [standing.score, standing.submitted_at] : game.round;
  /** @type {(id: string, entry: unknown) => Promise<Receipt>} */
  const read = (id) => api(`/api/scores/${id}`);
  const [isRankedBy, setIsRankedBy] = useState(false);
  const options = { ofGame: !isRankedBy || game.frozen, paused: standing === undefined };
  const reading = useData(read, [id, entry], options);
  useLayoutEffect(() => setIsRankedBy(Boolean(reading.data?.improved)), [reading.data]);
  return reading;
}

/**
 * Keeps the player's list in step with a receipt, and tells whether the score has left it.
 * @param {Sent} score
 * @param {Reading<Receipt>} reading
 * @param {SentScores} sent
 */
function useUpkeep({ id, routine, noticed }, { shown: receipt, error }, sent) {
  const newest = sent.scores[0].id;
  const newestAtFirst = useRef(newest);
  // The end of a review waits to be seen, so only a score sent in its presence replaces it.
  const isReplaced = routine ? id !== newest : id !== newest && newest !== newestAtFirst.current;
  const isOldNews = isReplaced || (routine && receipt?.past_round);
  const isErased = error?.code === "unknown_score" || error?.code === "unknown_game";
  const isGone = Boolean(isErased || (receipt && isSettled(receipt) && isOldNews));

  useLayoutEffect(() => {
    if (isGone) return sent.forget(id);
    if (!receipt) return;
    if (routine && isDisputed(receipt)) sent.mark(id, { routine: false });
    if (noticed && receipt.status !== "rejected") sent.mark(id, { noticed: false });
  }, [isGone, receipt?.status]);
  return isGone;
}

/** @param {Props & {score: Sent}} props */
function Notice({ score, ...props }) {
  const { sent, reply, isEntering, drawRejection } = props;
  const reading = useReceipt(score, props);
  const isGone = useUpkeep(score, reading, sent);
  const isJustSent = reply?.id === score.id;
  const receipt = reading.shown ?? (isJustSent ? reply : undefined);
  // On a phone the form may have been over another part of the page.
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (isJustSent) element.current?.scrollIntoView({ block: "nearest" });
  }, [isJustSent]);

  if (isGone) return null;
  if (!receipt) {
    const text = t("unknown", { score: formatScore(props.game, score.score) });
    return reading.error && !score.routine && html`<p class="notice" role="status">${text}</p>`;
  }
  const { status } = receipt;
  if (isEntering && score.routine && status === "confirmed") return null;

  const [headline, ...notes] = describe(score, receipt, props);
  const mayAppeal = receipt.appealable && drawRejection;
  /** @param {boolean} noticed */
  const setNoticed = (noticed) => sent.mark(score.id, { noticed });
  const tone = receipt.past_round && status === "confirmed" ? "warn" : TONES[status];
  return html`
    <div ref=${element} class="notice receipt ${tone}">
      <div role="status">
        <p>${headline}</p>
        ${notes.map((note) => html`<p class="hint">${note}</p>`)}
      </div>
      ${
        mayAppeal &&
        html`<button type="button" class="button small" onClick=${() => setNoticed(false)}>
          ${t("appeal")}
        </button>`
      }
      ${
        (isSettled(receipt) || status === "rejected") &&
        html`<${AskFirst}
          label=${t("dismiss")}
          warning=${receipt.appealable && t("losesAppeal")}
          confirm=${t("giveUpAppeal")}
          onConfirm=${() => sent.forget(score.id)}
        />`
      }
    </div>
    ${status === "rejected" && !score.noticed && drawRejection?.(receipt, headline, () => setNoticed(true))}
  `;
}

/**
 * A headline, and the notes under it.
 * @param {Sent} sent
 * @param {Receipt} receipt
 * @param {Props} props
 * @returns {string[]}
 */
function describe({ score: digits, part, routine }, receipt, { game, standing }) {
  const score = formatScore(game, digits);
  const { status, reason, past_round } = receipt;
  if (status === "confirmed" && past_round) return [t("countedEarlier", { score })];
  if (status === "confirmed") {
    const sentences = [
      routine ? t("saved") : t("confirmed", { score }),
      describePlace(receipt, game, standing),
      routine && part && t("standsFor", { score, part: formatPart(game, part) }),
      routine && !part && game.score_type === "cumulative" && t("added", { score }),
    ];
    return [sentences.filter(Boolean).join(language() === "zh" ? "" : " ")];
  }
  const lines = [t(status, { score })];
  if (reason && status !== "appealed") lines.push(reason);
  if (past_round) lines.push(t("ofEarlierRound"));
  if (status !== "rejected" && status !== "voided") lines.push(t("comeBack"));
  return lines;
}

/**
 * @param {Receipt} receipt a confirmed one
 * @param {Game} game
 * @param {Standing | null | undefined} standing
 */
function describePlace({ improved }, game, standing) {
  if (game.frozen) return t("frozen");
  if (standing === undefined) return "";
  if (standing === null) return t("unranked");
  const { rank, total } = standing;
  const board = can("periods") ? t("allTime") : "";
  const isBeaten = improved === false && game.score_type === "highest";
  return t(isBeaten ? "bestStands" : "ranked", { rank, total, board });
}
