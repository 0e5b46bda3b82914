// The people who may enter scores, and their personal links.
import { translator } from "../lib/i18n.js";
import { identifiesByName, namedParts } from "../lib/rules.js";
import { contains } from "../lib/search.js";
import { html, useState } from "../lib/ui.js";
import { Action } from "./actions.js";
import { Downloads } from "./download.js";
import { Field } from "./form.js";
import { columnsOf, fullName, nameOf } from "./game.js";
import { Loaded, SELDOM, useLoad } from "./loading.js";
import { Card, Copyable, PlayerButton, ShowMore } from "./parts.js";
import { SheetTable } from "./sheet.js";
import { SheetUpload } from "./sheets/upload.js";
import { UnlinkedNotice } from "./unlinked.js";

/** @import { Person } from "../lib/types.js" */
/** @import { SheetReading } from "./sheets/types.js" */
/** @import { Purpose } from "./sheets/upload.js" */
/** @import { Desk, Invitation } from "./types.js" */

const t = translator({
  title: { en: "Roster", zh: "参赛名单" },
  hint: {
    en: "Only needed for personal links. Use a sheet with the heading Name, and any of Department, Team and Employee ID.",
    zh: "需要专属链接时才用得上。表格需包含“姓名”列，还可以有“部门”“队伍”“工号”。",
  },
  choose: { en: "Choose a roster", zh: "选择名单文件" },
  gameHint: {
    en: "Only needed for personal links. Use a sheet with the headings Name and User ID.",
    zh: "需要专属链接时才用得上。表格需包含“姓名”和“用户ID”两列。",
  },
  firstRows: { en: "The first {count} are shown.", zh: "仅显示前 {count} 人。" },
  replaces: {
    en: "This replaces the present roster. Links of people who are no longer on it stop working.",
    zh: "这会替换现有名单，不在新名单上的人，其链接将失效。",
  },
  commit: {
    en: "Use these {count} people",
    one: "Use this one person",
    zh: "使用这份名单（{count} 人）",
  },
  done: {
    en: "The roster has {count} people.",
    one: "The roster has one person.",
    zh: "名单已更新，共 {count} 人。",
  },
  links: { en: "Personal links", zh: "专属链接" },
  linksHint: {
    en: "Send each person their own. Whoever has a link can enter scores under that name.",
    zh: "请把链接单独发给本人。拿到链接的人都能以该姓名录入成绩。",
  },
  none: {
    en: "The links appear here once there is a roster.",
    zh: "导入名单后，链接会显示在这里。",
  },
  show: { en: "Show the links", zh: "显示链接" },
  nobodyCan: {
    en: "Only people on the roster may enter scores, and it is empty: no player can take part.",
    zh: "当前仅名单上的人可以录入成绩，但名单是空的，所有选手都无法参加。",
  },
  unused: { en: "The roster is not in force yet.", zh: "名单尚未启用。" },
  enforce: { en: "Admit only these people", zh: "仅允许名单上的人参加" },
  enforced: {
    en: "Only people on the roster may enter scores now.",
    zh: "现在只有名单上的人可以录入成绩。",
  },
  find: { en: "Find among {count} people", one: "Find a person", zh: "在 {count} 人中查找" },
  noMatch: { en: "Nobody on the roster matches.", zh: "名单中没有匹配的人。" },
  replace: { en: "Replace the link", zh: "更换链接" },
  replaceTitle: { en: "Replace the link of {who}?", zh: "更换 {who} 的链接？" },
  replaceText: {
    en: "The old link stops working at once. Their scores stay, so void any that are not theirs.",
    zh: "旧链接会立即失效。已有成绩会保留，不是本人提交的请作废。",
  },
  replaceAnswer: { en: "Replace it", zh: "更换" },
  replaced: {
    en: "{who} has a new link. Send it to them.",
    zh: "{who} 的链接已更换，请发给本人。",
  },
  linkOf: { en: "Link of {name}", zh: "{name} 的链接" },
});

const PREVIEW_ROWS = 20;
const PAGE_SIZE = 6;

/** @typedef {{people: Invitation[]}} People */

/** @param {Desk} desk */
function useRoster(desk) {
  /** @type {(version: string) => Promise<People>} the list is long, so it is read again only for a new version */
  const read = desk.client.roster;
  return useLoad(desk, read, [desk.game.versions.roster], SELDOM);
}

/** @param {{desk: Desk}} props */
export function Roster({ desk }) {
  const { submit, versions } = desk.game;
  const [isAskedFor, setAskedFor] = useState(false);
  const [firstVersion] = useState(versions.roster);
  // The audit trail records each reading of the links, and most contests have no use for them.
  const showsLinks = isAskedFor || submit === "roster" || versions.roster !== firstVersion;

  /** @param {People} sheet */
  const preview = ({ people }) => html`
    <${SheetTable}
      label=${t("title")}
      headings=${columnsOf(people).headings}
      rows=${people.slice(0, PREVIEW_ROWS).map(columnsOf(people).cells)}
    />
    ${
      people.length > PREVIEW_ROWS &&
      html`<p class="hint">${t("firstRows", { count: PREVIEW_ROWS })}</p>`
    }
    <${ReplacementWarning} desk=${desk} />
  `;

  /** @type {Purpose<People & SheetReading>} */
  const purpose = {
    name: "roster",
    label: t("choose"),
    accept: ".xlsx,.csv,.tsv,.txt",
    fields: ["name", "user_id", "department", "team"],
    keepsOthers: true,
    send: desk.client.importRoster,
    names: ({ people }) => people.map(nameOf),
    preview,
    commitLabel: ({ people }) => t("commit", { count: people.length }),
    done: ({ people }) => ({ text: t("done", { count: people.length }) }),
  };

  return html`
    <div class="columns even">
      <${Card} title=${t("title")} hint=${t(identifiesByName(desk.game) ? "hint" : "gameHint")}>
        <${SheetUpload} desk=${desk} purpose=${purpose} />
      <//>
      <${Card} title=${t("links")} hint=${t("linksHint")}>
        ${showsLinks ? html`<${LoadedLinks} desk=${desk} />` : html`<div><button type="button" class="button" onClick=${() => setAskedFor(true)}>${t("show")}</button></div>`}
      <//>
    </div>
  `;
}

/** @param {{desk: Desk}} props */
function ReplacementWarning({ desk }) {
  const hasRoster = Boolean(useRoster(desk).data?.people.length);
  return hasRoster && html`<p class="notice warn">${t("replaces")}</p>`;
}

/** @param {{desk: Desk}} props */
function LoadedLinks({ desk }) {
  /** @param {People} current */
  function draw({ people }) {
    if (people.length) return html`<${Links} desk=${desk} people=${people} />`;
    if (desk.game.submit === "roster") return html`<p class="notice warn">${t("nobodyCan")}</p>`;
    return html`<p class="empty">${t("none")}</p>`;
  }
  return html`<${Loaded} reading=${useRoster(desk)}>${draw}<//>`;
}

/** @param {{desk: Desk, people: Invitation[]}} props */
function Links({ desk, people }) {
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(PAGE_SIZE);
  const { cells } = columnsOf(people);
  const found = people.filter((person) => contains(cells(person).join(" "), query));
  // The roster of a quiz night is its list of tables, which need no links.
  const isForMarks = desk.game.submit === "server" && namedParts(desk.game).length > 0;
  const enforce = () => desk.client.configure({ submit: "roster" });

  return html`
    ${
      desk.game.submit !== "roster" &&
      !isForMarks &&
      html`<div class="notice warn cluster spread">
        ${t("unused")}
        <${Action} desk=${desk} look="small" run=${enforce} done=${t("enforced")}
          >${t("enforce")}<//
        >
      </div>`
    }
    <${UnlinkedNotice} desk=${desk} />
    <${Downloads} desk=${desk} formats=${["xlsx", "csv"]} fetchFile=${desk.client.exportRoster} />
    <${Field}
      type="search"
      label=${t("find", { count: people.length })}
      value=${query}
      onValue=${setQuery}
    />
    <ul class="rows">
      ${found.slice(0, limit).map(
        (person) => html`
          <li key=${person.user_id} class="invitation">
            <${PlayerButton} desk=${desk} person=${{ ...person, showsId: true }} />
            <${Copyable}
              desk=${desk}
              label=${t("linkOf", { name: nameOf(person) })}
              text=${person.link}
            />
          </li>
        `,
      )}
    </ul>
    ${found.length === 0 && html`<p class="empty">${t("noMatch")}</p>`}
    ${found.length > limit && html`<${ShowMore} onClick=${() => setLimit(limit * 4)} />`}
  `;
}

/** @param {{desk: Desk, person: Person}} props */
export function PersonalLink({ desk, person }) {
  const link = useRoster(desk).data?.people.find((each) => each.user_id === person.user_id)?.link;
  const who = { who: fullName(person) };
  const question = {
    title: t("replaceTitle", who),
    text: t("replaceText"),
    answer: t("replaceAnswer"),
  };
  return html`
    ${link && html`<${Copyable} desk=${desk} label=${t("linkOf", { name: nameOf(person) })} text=${link} />`}
    <div>
      <${Action}
        desk=${desk}
        look="small"
        confirm=${question}
        run=${() => desk.client.replaceLink(person.user_id)}
        done=${t("replaced", who)}
      >
        ${t("replace")}
      <//>
    </div>
  `;
}
