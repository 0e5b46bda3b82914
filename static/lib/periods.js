// The dimensions in words.
import { translator } from "./i18n.js";
import { Countdown } from "./status.js";
import { html } from "./ui.js";

/** @import { Game } from "./types.js" */

/** For each dimension: its name, when it starts, and the link back to its present period. */
const WORDS = {
  daily: {
    name: { en: "Daily", zh: "日榜" },
    starts: { en: "Starts at midnight.", zh: "每天零点重新开始。" },
    back: { en: "Back to today", zh: "回到今天" },
  },
  weekly: {
    name: { en: "Weekly", zh: "周榜" },
    starts: { en: "Starts on Monday.", zh: "每周一重新开始。" },
    back: { en: "Back to this week", zh: "回到本周" },
  },
  monthly: {
    name: { en: "Monthly", zh: "月榜" },
    starts: { en: "Starts on the 1st.", zh: "每月 1 日重新开始。" },
    back: { en: "Back to this month", zh: "回到本月" },
  },
  alltime: {
    name: { en: "All time", zh: "总榜" },
    starts: { en: "Every game has this one.", zh: "每个游戏都有总榜。" },
    back: { en: "Back to all time", zh: "回到总榜" },
  },
};

/** @typedef {keyof typeof WORDS} Dimension */

/** Shortest first. */
export const DIMENSIONS = /** @type {Dimension[]} */ (Object.keys(WORDS));

const t = translator({ resetsIn: { en: "Resets in", zh: "距重置" } });

/**
 * @param {Dimension} dimension
 * @param {"name" | "starts" | "back"} use
 */
export const dimensionWords = (dimension, use) => translator(WORDS[dimension])(use);

/** @param {Dimension} dimension */
export const dimensionName = (dimension) => dimensionWords(dimension, "name");

/**
 * The dimension asked for, if the game has it.
 * @param {Game | undefined} game
 * @param {string | null | undefined} asked
 * @returns {Dimension}
 */
export function dimensionOf(game, asked) {
  return game?.dimensions.find((dimension) => dimension === asked) ?? "alltime";
}

/** @param {{until?: string | null}} props */
export function ResetCountdown({ until }) {
  return until && html`<${Countdown} label=${t("resetsIn")} until=${until} />`;
}
