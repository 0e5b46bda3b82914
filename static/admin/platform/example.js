// Commands that work as pasted, for the chosen game.
import { translator } from "../../lib/i18n.js";
import { identifiesByName, requiresTime } from "../../lib/rules.js";
import { html } from "../../lib/ui.js";
import { Card, Copyable } from "../parts.js";
import { Switcher } from "./switcher.js";

/** @import { Game } from "../../lib/types.js" */
/** @import { Desk } from "../types.js" */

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

/**
 * An attempt that the game accepts.
 * @param {Game} game
 */
function sampleAttempt(game) {
  const score = Math.min(Math.max(42, game.min_score ?? -Infinity), game.max_score ?? Infinity);
  const who = identifiesByName(game)
    ? { name: "Ada", department: game.departments[0] }
    : { user_id: "player-1", name: "Ada" };
  return { ...who, score, time_spent: requiresTime(game) ? 30 : undefined };
}

/** @param {{desk: Desk, serverKey: string}} props the key is empty while it is hidden */
export function Example({ desk, serverKey }) {
  const { game } = desk;
  const base = `${location.origin}/api/games/${game.game_id}`;
  const header = "Authorization: Bearer";
  const send = [
    `curl ${quoted(`${base}/scores?wait=true`)}`,
    `-H ${serverKey ? quoted(`${header} ${serverKey}`) : `"${header} $SERVER_KEY"`}`,
    `-H 'Content-Type: application/json'`,
    `-d ${quoted(JSON.stringify(sampleAttempt(game)))}`,
  ].join(" \\\n  ");
  const read = `curl ${quoted(`${base}/leaderboard?top=10`)}`;
  const switcher = html`<${Switcher} desk=${desk} page="keys" labelled />`;

  return html`
    <${Card} title=${t("title")} hint=${t("hint", { name: game.game_name })} aside=${switcher}>
      <div class="field commands">
        <h3>${t("send")}</h3>
        <${Copyable} desk=${desk} label=${t("send")} text=${send} />
        ${!serverKey && html`<p class="hint">${t("needsKey")}</p>`}
      </div>
      <div class="field commands">
        <h3>${t("read")}</h3>
        <${Copyable} desk=${desk} label=${t("read")} text=${read} />
      </div>
    <//>
  `;
}
