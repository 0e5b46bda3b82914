// Commands that work as pasted, for the chosen game.
import { scoreAsTyped } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { identifiesByName, namedParts, requiresTime, scoresAreTimes } from "../../lib/rules.js";
import { html } from "../../lib/ui.js";
import { Loaded, useLoad } from "../loading.js";
import { Card, Copyable } from "../parts.js";
import { withOpenBounds } from "../rules.js";
import { Switcher } from "./switcher.js";

/** @import { Entry } from "../../lib/types.js" */
/** @import { Desk, FullGame } from "../types.js" */

const t = translator({
  title: { en: "Try it with curl", zh: "用 curl 试一试" },
  hint: {
    en: "For {name}. The score that this sends is a real one.",
    zh: "以 {name} 为例，提交的是一条真实成绩。",
  },
  send: { en: "Send a score", zh: "提交成绩" },
  read: { en: "Read the top ten", zh: "读取前十名" },
  needsKey: {
    en: "Show the server key to have it filled in, or set SERVER_KEY in your shell.",
    zh: "显示服务器密钥后会自动填入，也可以在终端里设置 SERVER_KEY。",
  },
});

/** @param {string} text as one word of a POSIX shell */
const quoted = (text) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** With nobody to compare with, and a bound missing, these err on the losing side. */
const MODEST = { desc: 42, asc: 1000 };

/**
 * The entry halfway down the board, if that has any.
 * @param {Desk} desk
 */
async function middleEntry({ client }) {
  const { total } = await client.standings({ top: 1 });
  const { entries } = await client.standings({ top: 1, offset: Math.floor(total / 2) });
  return { middle: entries.at(0) };
}

/**
 * A score that the game takes, and that wins nothing: level with the middle of the board, or halfway
 * between the bounds.
 * @param {FullGame} game
 * @param {Entry} [middle]
 */
function middlingScore(game, middle) {
  const { min_score, max_score } = withOpenBounds(game);
  const plausible = game.anticheat?.enabled ? game.anticheat : {};
  const low = Math.max(Number(min_score ?? -Infinity), Number(plausible.min_score ?? -Infinity));
  const high = Math.min(Number(max_score ?? Infinity), Number(plausible.max_score ?? Infinity));
  const wanted = middle ? Number(middle.score) : roundWorse(game, guess(game, low, high));
  return Math.min(Math.max(wanted, low), high);
}

/**
 * @param {FullGame} game
 * @param {number} low
 * @param {number} high
 */
function guess({ order }, low, high) {
  const step = MODEST[order];
  if (Number.isFinite(low)) return Number.isFinite(high) ? (low + high) / 2 : low + step;
  // With no lower bound, scores most likely start from 0.
  if (high <= 0) return high - step;
  return Number.isFinite(high) ? high / 2 : step;
}

/**
 * Rounds to the game's decimals, towards the losing side.
 * @param {FullGame} game
 * @param {number} score
 */
function roundWorse({ order, decimals }, score) {
  const round = order === "asc" ? Math.ceil : Math.floor;
  const scale = 10 ** decimals;
  return round(score * scale) / scale;
}

/**
 * With the middle entry's time too, so that it does not win the tie.
 * @param {FullGame} game
 * @param {Entry} [middle]
 */
function sampleAttempt(game, middle) {
  const who = identifiesByName(game)
    ? { name: "Ada", department: game.departments[0] }
    : { user_id: "player-1", name: "Ada" };
  const time_spent = requiresTime(game) ? (middle?.time_spent ?? 30) : undefined;
  const number = middlingScore(game, middle);
  const score = scoresAreTimes(game) ? scoreAsTyped(game, number) : number;
  return { ...who, part: namedParts(game)[0], score, time_spent };
}

/** @param {{desk: Desk, serverKey: string}} props the key is empty while it is hidden */
export function Example({ desk, serverKey }) {
  const { game } = desk;
  const base = `${location.origin}/api/games/${game.game_id}`;
  const header = "Authorization: Bearer";
  const credential = `-H ${serverKey ? quoted(`${header} ${serverKey}`) : `"${header} $SERVER_KEY"`}`;
  const board = useLoad(desk, () => middleEntry(desk), []);

  /** @param {Entry} [middle] */
  const send = (middle) =>
    [
      `curl ${quoted(`${base}/scores?wait=true`)}`,
      credential,
      `-H 'Content-Type: application/json'`,
      `-d ${quoted(JSON.stringify(sampleAttempt(game, middle)))}`,
    ].join(" \\\n  ");
  /** @param {{middle?: Entry}} found */
  const command = ({ middle }) =>
    html`<${Copyable} desk=${desk} label=${t("send")} text=${send(middle)} />`;
  const publicRead = `curl ${quoted(`${base}/leaderboard?top=10`)}`;
  const read = game.visibility === "private" ? `${publicRead} ${credential}` : publicRead;
  const switcher = html`<${Switcher} desk=${desk} page="keys" labelled />`;

  return html`
    <${Card} title=${t("title")} hint=${t("hint", { name: game.game_name })} aside=${switcher}>
      <div class="field commands">
        <h3>${t("send")}</h3>
        <${Loaded} reading=${board}>${command}<//>
        ${!serverKey && html`<p class="hint">${t("needsKey")}</p>`}
      </div>
      <div class="field commands">
        <h3>${t("read")}</h3>
        <${Copyable} desk=${desk} label=${t("read")} text=${read} />
      </div>
    <//>
  `;
}
