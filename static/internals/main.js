// "Under the hood": the running stage's parts along the path of a score, with live figures.
import { Entrance } from "../admin/entrance.js";
import { Loaded } from "../admin/loading.js";
import { Brand, useTitle } from "../admin/parts.js";
import { may } from "../admin/roles.js";
import { Doorway } from "../admin/sign-in.js";
import { LanguageSwitch, translator, useLanguage } from "../lib/i18n.js";
import { useData } from "../lib/data.js";
import { ThemeSwitch } from "../lib/theme.js";
import { classes, html, render } from "../lib/ui.js";
import { readPlan } from "./plan.js";
import { useReadings } from "./readings.js";

/** @import { Admitted } from "../admin/types.js" */
/** @import { Plan } from "./plan.js" */
/** @import { Readings } from "./readings.js" */

const t = translator({
  title: { en: "Under the hood", zh: "内部结构" },
  subtitle: {
    en: "Follow a score from a player’s phone to everybody’s screen.",
    zh: "跟随一条成绩，从选手的手机走到每个人的屏幕。",
  },
  stage: { en: "Stage {stage}", zh: "{stage} 阶段" },
  console: { en: "Console", zh: "控制台" },
  adminsOnly: { en: "This page is for admins only.", zh: "本页面仅限管理员查看。" },
  log: { en: "The log is the truth", zh: "日志是唯一的事实" },
  logSize: { en: "{count} records", one: "1 record", zh: "{count} 条记录" },
  lost: {
    en: "Ladder is not answering. These are its last figures.",
    zh: "Ladder 没有响应，以下是最后一次读到的数据。",
  },
});

function App() {
  useLanguage();
  return html`<${Entrance} view=${SignedIn} />`;
}

/** @param {Admitted} props */
function SignedIn({ admin, me }) {
  if (may(me, "administer")) return html`<${Hood} admin=${admin} />`;
  return html`
    <${Doorway}>
      <p class="notice bad" role="alert">${t("adminsOnly")}</p>
      <a class="button" href="/admin">${t("console")}</a>
    <//>
  `;
}

/** @param {Pick<Admitted, "admin">} props */
function Hood({ admin }) {
  const planned = useData(readPlan, [], { ofGame: false });
  const measured = useReadings(admin, planned.data);
  if (!planned.data) return html`<${Doorway}><${Loaded} reading=${planned} /><//>`;
  if (!measured.data) return html`<${Doorway}><${Loaded} reading=${measured} /><//>`;

  const lost = Boolean(measured.error);
  return html`
    <div class="hood">
      <${Heading} stage=${planned.data.stage} lost=${lost} />
      <${Diagram} plan=${planned.data} readings=${{ ...measured.data, lost }} />
    </div>
  `;
}

/** @param {{stage: string, lost: boolean}} props */
function Heading({ stage, lost }) {
  useTitle(t("title"));
  return html`
    <header>
      <${Brand} />
      <h1>${t("title")}</h1>
      <span class="badge">${t("stage", { stage })}</span>
      ${
        lost
          ? html`<p class="grow lost" role="alert">${t("lost")}</p>`
          : html`<p class="grow muted">${t("subtitle")}</p>`
      }
      <div class="cluster">
        <a class="button quiet" href="/admin">${t("console")}</a>
        <${ThemeSwitch} /><${LanguageSwitch} />
      </div>
    </header>
  `;
}

/**
 * A loop: scores go in along the top, and ranks come back along the bottom.
 * @param {{plan: Plan, readings: Readings}} props
 */
function Diagram({ plan, readings }) {
  const { log } = readings.stores;
  const flowing = readings.rate > 0 && !readings.lost;
  /** @param {Function[]} parts */
  const draw = (parts) => parts.map((Part) => html`<${Part} ...${readings} plan=${plan} />`);
  return html`
    <main class=${classes("diagram", flowing && "flowing", readings.lost && "lost")}>
      ${draw(plan.entry)}
      <div class="keeping">
        <div class="truth" role="group" aria-label=${t("log")}>
          <p><b>${t("log")}</b>${log && t("logSize", { count: log.records })}</p>
          ${draw(plan.log)}
          <i class="wire" />
          ${plan.screening && html`<i class="wire both" />`}
        </div>
        ${plan.screening && draw([plan.screening])}
      </div>
      ${draw([plan.ranks, ...plan.delivery])}
    </main>
  `;
}

render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
