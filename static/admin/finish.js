// The end of a contest, as steps in order. Each step's state is read from the server, so that a
// reload or a second device shows the same.
import { translator } from "../lib/i18n.js";
import { namedParts } from "../lib/rules.js";
import { classes, html, useId } from "../lib/ui.js";
import { Action } from "./actions.js";
import { ResultDownloads } from "./files.js";
import { useLoad } from "./loading.js";
import { Icon } from "./parts.js";
import { PLACES, Reveal } from "./reveal.js";
import { CloseSwitch, inheritedTimes, InheritedTimes } from "./times.js";
import { countUndecided, Undecided, useUndecided } from "./undecided.js";
import { Winners } from "./winners.js";

/** @import { Game } from "../lib/types.js" */
/** @import { Question } from "./actions.js" */
/** @import { Cases } from "./screening/client.js" */
/** @import { Desk } from "./types.js" */

const t = translator({
  freeze: { en: "Freeze the last minutes", zh: "最后几分钟封榜" },
  freezeText: {
    en: "Optional. Scores still come in, but the public board stands still, so the winners stay a surprise.",
    zh: "可跳过。封榜后仍可提交成绩，但公开榜单不再变化，把悬念留到最后。",
  },
  doFreeze: { en: "Freeze the board", zh: "封榜" },
  didFreeze: { en: "The board is frozen.", zh: "已封榜。" },
  unfreeze: { en: "Unfreeze", zh: "解除封榜" },
  didUnfreeze: { en: "The board is live again.", zh: "已解除封榜。" },
  spoilTitle: { en: "Show everyone the true standings?", zh: "现在就公开真实排名？" },
  spoilText: {
    en: "The winners have not all been revealed. Every phone will show them at once.",
    zh: "获奖者还没有全部揭晓，公开后所有人的手机上都会立即看到。",
  },
  spoilAnswer: { en: "Show them", zh: "立即公开" },
  close: { en: "Close", zh: "结束比赛" },
  closeText: {
    en: "Players can enter no more scores. You can still make corrections.",
    zh: "结束后选手不能再提交成绩，你仍可以更正。",
  },
  winners: { en: "Check the winners", zh: "核对获奖名单" },
  winnersText: {
    en: "These are the true standings. Choose a name to correct a score.",
    zh: "以下是真实排名，点击姓名可更正成绩。",
  },
  unsureText: { en: "Choose a name to correct a score.", zh: "点击姓名可更正成绩。" },
  mayChange: {
    en: "Such scores are not in the standings below, so the winners may still change.",
    zh: "这类成绩尚未计入下面的排名，获奖名单仍可能变化。",
  },
  willReject: {
    en: "A new round rejects such scores for good.",
    zh: "开始新一轮后，这类成绩将被驳回，且无法再改。",
  },
  reveal: { en: "Reveal the podium", zh: "揭晓前三名" },
  revealText: {
    en: "The projector shows an empty podium, then each place when you say so.",
    zh: "大屏先显示空的领奖台，再由你逐个揭晓。",
  },
  publish: { en: "Publish the final table", zh: "公布最终排名" },
  publishText: {
    en: "Takes the podium down and ends the freeze, so that everyone sees their place.",
    zh: "收起领奖台并解除封榜，每个人都能看到自己的名次。",
  },
  doPublish: { en: "Publish the table", zh: "公布排名" },
  didPublish: { en: "The final table is public.", zh: "最终排名已公布。" },
  download: { en: "Download the results", zh: "下载成绩" },
  downloadText: {
    en: "Excel or CSV for the standings, JSON for every attempt.",
    zh: "Excel 或 CSV 是排名表，JSON 含每一次提交。",
  },
  again: { en: "Play again", zh: "再来一轮" },
  againText: {
    en: "An empty board, with the same settings and roster. You can change the rules until its first score.",
    zh: "清空榜单，保留设置和名单。第一条成绩提交前可以修改规则。",
  },
  doAgain: { en: "Start a new round", zh: "开始新一轮" },
  againTitle: { en: "Start round {next}?", zh: "开始第 {next} 轮？" },
  againWarning: {
    en: "The board empties on every screen. Round {round} can no longer be corrected, but you can still download it from Files.",
    zh: "所有屏幕上的榜单都会清空。第 {round} 轮将不能再更正，但仍可在“导入导出”中下载。",
  },
  notNextPart: {
    en: "For the next round of questions, cancel and use the next column in Marks.",
    zh: "如果只是进入下一个环节，请取消，并在“记分”页填写下一列。",
  },
  againAnswer: { en: "Start round {next}", zh: "开始第 {next} 轮" },
  didAgain: { en: "Round {next} has begun.", zh: "第 {next} 轮已开始。" },
});

const STEPS = /** @type {const} */ ([
  "freeze",
  "close",
  "winners",
  "reveal",
  "publish",
  "download",
  "again",
]);

/** @typedef {(typeof STEPS)[number]} StepName */

/**
 * @param {Game} game
 * @param {boolean} winnersKnown
 * @returns {StepName}
 */
function currentStep({ status, frozen, podium }, winnersKnown) {
  if (status !== "closed") return frozen ? "close" : "freeze";
  if (!winnersKnown) return podium.shown ? "reveal" : "winners";
  return frozen || podium.shown ? "publish" : "download";
}

/**
 * Whether the reveal has been played to its end. Once the podium is down, only the log remembers.
 * @param {Desk} desk
 */
function useWinnersKnown(desk) {
  const { podium, status } = desk.game;
  const log = useLoad(desk, desk.client.changes, [{ limit: 100 }]);
  const milestone = log.data?.changes.find(({ kind, game }) =>
    kind === "podium"
      ? game?.podium.revealed === PLACES.length
      : ["close", "reopen", "reset"].includes(kind),
  );
  if (podium.shown) return podium.revealed === PLACES.length;
  return status === "closed" && milestone?.kind === "podium";
}

/** @param {{desk: Desk}} props */
export function Finish({ desk }) {
  const { game, client } = desk;
  // The prize winners, the podium, and the first player to miss out.
  const top = Math.min(Math.max(game.prizes + 1, PLACES.length), 1000);
  const standings = useLoad(desk, client.standings, [{ top }]);
  const winnersKnown = useWinnersKnown(desk);
  const undecided = useUndecided(desk);
  const areStandingsTrue = undecided && countUndecided(undecided) === 0;
  // While scores come in, some are always being screened, and a notice of them would flicker.
  const lasting =
    undecided && (game.status === "closed" ? undecided : { ...undecided, pending: 0 });
  const current = currentStep(game, winnersKnown);
  const spoiler = game.frozen &&
    !winnersKnown && { title: t("spoilTitle"), text: t("spoilText"), answer: t("spoilAnswer") };

  /** @type {(step: StepName) => StepProps} */
  const propsOf = (step) => ({ desk, spoiler, look: step === current ? "primary" : "" });

  const tools = {
    freeze: html`<${Freeze} ...${propsOf("freeze")} />`,
    close: html`<${CloseSwitch} ...${propsOf("close")} />`,
    winners: html`
      ${lasting && html`<${Undecided} game=${desk.game} cases=${lasting} consequence=${t("mayChange")} />`}
      <${Winners} desk=${desk} standings=${standings} />
    `,
    // Showing the podium is what ends the check of the winners.
    reveal: html`<${Reveal} ...${propsOf("winners")} entries=${standings.data?.entries} />`,
    publish: html`<${Publish} ...${propsOf("publish")} />`,
    download: html`<${ResultDownloads} desk=${desk} round=${game.round} />`,
    again: html`<${NewRound} desk=${desk} undecided=${undecided} /><${InheritedTimes}
        desk=${desk}
      />`,
  };

  /** @param {StepName} name */
  function step(name) {
    const hint = t(name === "winners" && !areStandingsTrue ? "unsureText" : `${name}Text`);
    return html`<${Step} name=${name} hint=${hint} current=${current}>${tools[name]}<//>`;
  }

  return html`
    <ol class="steps">
      ${STEPS.map(step)}
    </ol>
  `;
}

/** @param {{name: StepName, hint: string, current: StepName, children: unknown}} props */
function Step({ name, hint, current, children }) {
  const id = useId();
  const index = STEPS.indexOf(name);
  const passed = index < STEPS.indexOf(current);
  return html`
    <li class=${classes(passed && "passed")} aria-current=${name === current ? "step" : undefined}>
      <span class="step-mark" aria-hidden="true">
        ${passed ? html`<${Icon} name="done" />` : index + 1}
      </span>
      <section class="card step" aria-labelledby=${id}>
        <header>
          <h2 id=${id}>${t(name)}</h2>
          <p class="hint">${hint}</p>
        </header>
        ${children}
      </section>
    </li>
  `;
}

/**
 * @typedef {object} StepProps
 * @property {Desk} desk
 * @property {string} look of the step's button
 * @property {Question | false} spoiler what to ask before ending a freeze that still hides a winner
 */

/** @param {StepProps} props */
function Freeze({ desk, look, spoiler }) {
  const { frozen } = desk.game;
  return html`
    <${Action}
      desk=${desk}
      look=${look}
      confirm=${spoiler}
      run=${frozen ? desk.client.unfreeze : desk.client.freeze}
      done=${t(frozen ? "didUnfreeze" : "didFreeze")}
    >
      ${t(frozen ? "unfreeze" : "doFreeze")}
    <//>
  `;
}

/** @param {StepProps} props */
function Publish({ desk, look, spoiler }) {
  const { client, game } = desk;

  return html`
    <${Action}
      desk=${desk}
      look=${look}
      disabled=${game.status !== "closed" || !(game.frozen || game.podium.shown)}
      confirm=${spoiler}
      run=${client.publish}
      done=${t("didPublish")}
    >
      ${t("doPublish")}
    <//>
  `;
}

/** @param {{desk: Desk, undecided?: Cases}} props */
function NewRound({ desk, undecided }) {
  const rounds = { round: desk.game.round, next: desk.game.round + 1 };
  const warnings = [
    t("againWarning", rounds),
    ...inheritedTimes(desk.game).map(({ text }) => text),
  ];
  if (namedParts(desk.game).length > 0) warnings.push(t("notNextPart"));
  const question = {
    title: t("againTitle", rounds),
    text: warnings.join(" "),
    answer: t("againAnswer", rounds),
  };

  async function start() {
    await desk.client.startRound();
    location.hash = "overview";
  }

  return html`
    <${Action}
      desk=${desk}
      look="danger"
      confirm=${question}
      caution=${undecided && html`<${Undecided} game=${desk.game} cases=${undecided} consequence=${t("willReject")} />`}
      run=${start}
      done=${t("didAgain", rounds)}
    >
      ${t("doAgain")}
    <//>
  `;
}
