// Editing a game's rules, with its periods and tiers.
import { translator } from "../../lib/i18n.js";
import { can } from "../../lib/server.js";
import { html } from "../../lib/ui.js";
import { Form } from "../form.js";
import { lazy } from "../loading.js";
import { LockNotice, RULES, Rules, withOpenBounds } from "../rules.js";
import { BOUND, SaveBar, useSettings } from "../settings.js";
import { Boundaries } from "./boundaries.js";
import { CALENDAR, Calendar } from "./calendar.js";

/** @import { Game } from "../../lib/types.js" */
/** @import { Desk } from "../types.js" */

const t = translator({
  tiersWanted: {
    en: "Give each tier a name, and a number as its lowest score.",
    zh: "请为每个段位填写名称和最低分（数字）。",
  },
});

const Tiers = lazy(async () => (await import("../scale/tiers.js")).Tiers);

/** @type {import("../settings.js").Codec} the text is the JSON of the rows as they are typed */
const TIERS = {
  show: (/** @type {Game["tiers"]} */ tiers, rules) =>
    JSON.stringify(
      (tiers ?? []).map(({ name, min_score }) => [name, BOUND.show(min_score, rules)]),
    ),
  read(text, rules) {
    const tiers = /** @type {string[][]} */ (JSON.parse(text))
      .filter((row) => row.join("").trim())
      .map(([name, score]) => ({ name: name.trim(), min_score: BOUND.read(score, rules) ?? null }));
    return tiers.every(({ name, min_score }) => name && min_score !== null) ? tiers : undefined;
  },
  wanted: () => t("tiersWanted"),
};

/** @param {{desk: Desk}} props */
export function Ranking({ desk }) {
  const codecs = { ...RULES, ...CALENDAR, tiers: TIERS };
  const settings = useSettings(desk, codecs, withOpenBounds(desk.game));
  return html`
    <${Form} onSubmit=${settings.save}>
      <${LockNotice} game=${desk.game} />
      <${Rules} settings=${settings} partitions=${desk.game.partitions}
        ><${Calendar} settings=${settings} /><${Boundaries} desk=${desk} settings=${settings}
      /><//>
      ${can("tiers") && html`<${Tiers} ...${settings.bind("tiers")} />`}
      <${SaveBar} ...${settings} />
    <//>
  `;
}
