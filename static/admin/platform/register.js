// Registering a game.
import { translator } from "../../lib/i18n.js";
import { can } from "../../lib/server.js";
import { html } from "../../lib/ui.js";
import { Field, Form } from "../form.js";
import { addressOf, leaveFor } from "../game.js";
import { Card } from "../parts.js";
import { Policy } from "../policy.js";
import { Presets } from "../presets.js";
import { RULES, Rules } from "../rules.js";
import { COUNT, MOMENT, TEXT, useSettings } from "../settings.js";
import { LastDay, TimeField } from "../times.js";
import { VisibilityChoice } from "../visibility.js";
import { DEVICE_ZONE } from "../zone.js";
import { CALENDAR, Calendar } from "./calendar.js";
import { platform } from "./client.js";

/** @import { Desk } from "../types.js" */

const t = translator({
  game: { en: "The game", zh: "游戏信息" },
  idHint: {
    en: "Your code calls the game this, and it never changes. Use a–z, 0–9, _ and -.",
    zh: "供代码调用，注册后不能修改。可用小写字母、数字、下划线和连字符。",
  },
  nameHint: { en: "What players see.", zh: "显示给玩家的名称。" },
  optional: { en: "Optional.", zh: "可不填。" },
  partitionsHint: {
    en: "Leave this at 1 unless the players will not fit in one Redis. More spreads them over that many shards.",
    zh: "除非一个 Redis 装不下全部玩家，否则保持 1 即可。大于 1 时，玩家会分散到多个分片。",
  },
  access: { en: "Where scores come from", zh: "成绩来源" },
  changeable: {
    en: "You can change the rules until the first score.",
    zh: "第一条成绩提交前，规则都可以修改。",
  },
  boundaries: {
    en: "Once the game is registered, its Ranking page shows when each board next resets.",
    zh: "注册后，“排名规则”页会显示各榜单下次重置的时间。",
  },
  register: { en: "Register the game", zh: "注册游戏" },
  done: { en: "{name} is ready for scores.", zh: "{name} 已注册，可以提交成绩了。" },
});

const CODECS = {
  game_id: TEXT,
  game_name: TEXT,
  description: TEXT,
  submit: TEXT,
  visibility: TEXT,
  opens_at: MOMENT,
  closes_at: MOMENT,
  partitions: COUNT,
  ...CALENDAR,
  ...RULES,
};

const DEFAULTS = {
  submit: "server",
  visibility: "public",
  score_type: "highest",
  order: "desc",
  ties: "earliest",
  parts: [],
  group_score: { by: "average" },
  score_format: "number",
  decimals: 0,
  timing: "optional",
  timezone: DEVICE_ZONE,
  day_starts_at: "00:00",
  week_starts_on: "monday",
  dimensions: ["daily", "weekly", "alltime"],
};

/** @param {{desk: Desk}} props */
export function Register({ desk }) {
  const settings = useSettings(desk, CODECS, { ...DEFAULTS, partitions: 1 }, async (edits) => {
    const chosen = { ...DEFAULTS, ...edits };
    // With no zone, the game gets the server's.
    const game = await platform(desk).register({
      ...chosen,
      timezone: chosen.timezone || undefined,
    });
    return leaveFor(addressOf(game.game_id, "overview"), t("done", { name: game.game_name }));
  });
  const { bind } = settings;

  return html`
    <${Form} onSubmit=${settings.save}>
      <${Presets} desk=${desk} settings=${settings} />
      <div class="columns even">
        <${Card} title=${t("game")}>
          <${Field}
            ...${bind("game_id")}
            placeholder="space-race"
            autocapitalize="off"
            hint=${t("idHint")}
          />
          <${Field} ...${bind("game_name")} hint=${t("nameHint")} />
          <${Field} ...${bind("description")} hint=${t("optional")} />
          <${VisibilityChoice} ...${bind("visibility")} />
          ${
            can("shards") &&
            html`<${Field}
              ...${bind("partitions")}
              inputmode="numeric"
              hint=${t("partitionsHint")}
            />`
          }
        <//>
        <${Card} title=${t("access")}
          ><${Policy} ...${bind("submit")} />
          <div class="pair">
            <${TimeField} ...${bind("opens_at")} hint=${t("optional")} />
            <${TimeField} ...${bind("closes_at")} hint=${t("optional")} />
          </div>
          <${LastDay} settings=${settings} />
        <//>
      </div>
      <${Rules} settings=${settings} partitions=${Number(bind("partitions").value)}
        ><${Calendar} settings=${settings} />
        <p class="hint">${t("boundaries")}</p><//
      >
      <div class="card save-bar cluster">
        <span class="grow">${t("changeable")}</span>
        <button class="button primary" aria-busy=${settings.busy}>${t("register")}</button>
      </div>
    <//>
  `;
}
