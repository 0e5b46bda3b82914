// The contest's title and rules, saved together.
import { translator } from "../lib/i18n.js";
import { identifiesByName } from "../lib/rules.js";
import { html } from "../lib/ui.js";
import { Branding } from "./brand.js";
import { Embedding } from "./embedding.js";
import { Field, Form } from "./form.js";
import { isQuiz } from "./game.js";
import { RenameGroup } from "./groups.js";
import { lazy } from "./loading.js";
import { Card } from "./parts.js";
import { Policy } from "./policy.js";
import { Presets } from "./presets.js";
import { Roster } from "./roster.js";
import { LockNotice, RULES, Rules, withOpenBounds } from "./rules.js";
import { COUNT, LINES, MOMENT, SaveBar, TEXT, useSettings } from "./settings.js";
import { changesTimes, ClosedByHand, LastDay, questionOnTimes, TimeField } from "./times.js";
import { VisibilityChoice } from "./visibility.js";
import { useZoneProposal } from "./zone.js";

/** @import { Save } from "./settings.js" */
/** @import { Desk } from "./types.js" */

const t = translator({
  contest: { en: "The contest", zh: "比赛信息" },
  optional: { en: "Optional.", zh: "可不填。" },
  departmentsHint: {
    en: "One on each line. Leave this empty to let players type their own. Editing a line moves nobody: for that, rename the department.",
    zh: "每行一个。留空则由选手自行填写。直接改这里不会转移已有选手，请使用下面的重命名。",
  },
  blockedHint: {
    en: "One on each line. Nobody can take these names, in any department or round.",
    zh: "每行一个。在任何部门、任何一轮都不能使用这些名字。",
  },
  prizesHint: {
    en: "You are told if there is a tie for the last prize.",
    zh: "最后一个名额出现同分时会提醒你。",
  },
  entry: { en: "Taking part", zh: "参赛方式" },
  opensHint: { en: "Empty means open now.", zh: "留空表示立即开始。" },
  closesHint: { en: "Empty means you close it yourself.", zh: "留空表示由你手动结束。" },
  stillClosed: {
    en: "Settings saved. The contest is still closed: press Reopen to take scores again.",
    zh: "设置已保存。比赛仍处于结束状态，点“重新开放”后才会接收成绩。",
  },
  unlimited: { en: "No limit", zh: "不限" },
});

const CODECS = {
  game_name: TEXT,
  description: TEXT,
  accent: TEXT,
  departments: LINES,
  blocked_names: LINES,
  prizes: COUNT,
  opens_at: MOMENT,
  closes_at: MOMENT,
  max_attempts: COUNT,
  submit: TEXT,
  visibility: TEXT,
  ...RULES,
};

const Deletion = lazy(async () => (await import("./platform/deletion.js")).Deletion);

/** @param {{desk: Desk}} props */
export function Setup({ desk }) {
  const { game } = desk;
  const zone = useZoneProposal(desk);
  const present = { ...withOpenBounds(game), timezone: zone.proposed ?? game.timezone };

  /** @type {Save} */
  async function send(edits, seen) {
    const toast = await zone.send(edits, seen);
    return changesTimes(edits) && game.closed && !toast.failed ? { text: t("stillClosed") } : toast;
  }

  const settings = useSettings(desk, CODECS, present, send, (edits) =>
    questionOnTimes(game, edits),
  );
  const { bind, save } = settings;
  const showsProposal = bind("timezone").value === zone.proposed;
  // Another game has its rules on a page of their own, but what a preset has changed must be seen here.
  const showsRules = isQuiz(game) || Object.keys(RULES).some(settings.isTyped);
  const rules = html`
    <${LockNotice} game=${game} />
    <${Rules} settings=${settings} partitions=${game.partitions}>${showsProposal && zone.notice}<//>
  `;
  return html`
    <div class="stack">
      ${!game.rules_locked && html`<${Presets} ...${{ desk, settings, game }} />`}
      <${Form} onSubmit=${save}>
        <div class="columns even">
          <${Card} title=${t("contest")}>
            <${Field} ...${bind("game_name")} />
            <${Field} ...${bind("description")} hint=${t("optional")} />
            <${Field}
              ...${bind("departments")}
              as="textarea"
              rows="6"
              hint=${t("departmentsHint")}
            />
            <div><${RenameGroup} desk=${desk} kind="department" /></div>
            <${Field}
              ...${bind("prizes")}
              inputmode="numeric"
              placeholder="0"
              hint=${t("prizesHint")}
            />
            <${VisibilityChoice} ...${bind("visibility")} />
          <//>
          <${Card} title=${t("entry")}>
            <${Policy} ...${bind("submit")} byName=${identifiesByName(game)} />
            <${Field}
              ...${bind("max_attempts")}
              inputmode="numeric"
              placeholder=${t("unlimited")}
            />
            <div class="pair">
              <${TimeField} ...${bind("opens_at")} hint=${t("opensHint")} />
              <${TimeField} ...${bind("closes_at")} hint=${t("closesHint")} shortcuts=${[10, 30]} />
            </div>
            <${LastDay} settings=${settings} />
            <${ClosedByHand} desk=${desk} />
            <${Field} ...${bind("blocked_names")} as="textarea" rows="2" hint=${t("blockedHint")} />
          <//>
        </div>
        ${showsRules && rules}
        <${Branding} desk=${desk} settings=${settings} />
        <${SaveBar} ...${settings} proposal=${showsProposal && zone.reminder} />
      <//>
      ${settings.dialog}
      <${Roster} desk=${desk} />
      <${Embedding} desk=${desk} />
      ${!isQuiz(game) && desk.may("administer") && html`<${Deletion} desk=${desk} />`}
    </div>
  `;
}
