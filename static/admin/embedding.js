// What to paste into a web site or into OBS, to show the game's board there.
import { api } from "../lib/api.js";
import { keyIn } from "../lib/fragment.js";
import { GROUP_KINDS, kindTitle } from "../lib/groups.js";
import { translator } from "../lib/i18n.js";
import { dimensionName, dimensionOf } from "../lib/periods.js";
import { can } from "../lib/server.js";
import { html, useState } from "../lib/ui.js";
import { Field } from "./form.js";
import { linkWithKey } from "./links.js";
import { useLoad } from "./loading.js";
import { Card, Copyable, NewTabLink } from "./parts.js";

/** @import { Desk } from "./types.js" */

const t = translator({
  title: { en: "Show the board elsewhere", zh: "在别处显示榜单" },
  hint: {
    en: "A live board that nobody can change anything through. It obeys a freeze.",
    zh: "实时更新的只读榜单，封榜时同样生效。",
  },
  table: { en: "Table to show", zh: "显示内容" },
  players: { en: "Players", zh: "个人排名" },
  period: { en: "Period to show", zh: "显示周期" },
  rows: { en: "Rows to show", zh: "显示行数" },
  theme: { en: "Theme", zh: "外观" },
  dark: { en: "Dark", zh: "深色" },
  light: { en: "Light", zh: "浅色" },
  auto: { en: "As the visitor’s", zh: "跟随访客的设置" },
  site: { en: "For a web site or an intranet", zh: "用于网站或内网" },
  obs: { en: "For a browser source in OBS", zh: "用于 OBS 的浏览器源" },
  preview: { en: "See how it looks", zh: "查看效果" },
  link: { en: "A reader’s link", zh: "只读链接" },
  linkHint: {
    en: "This game is private. Paste a reader’s link, which the admin makes under Keys. Whoever can see the host page can then read the game.",
    zh: "该游戏不公开。请粘贴管理员在“密钥”页生成的只读链接。能看到嵌入页面的人都将可以查看该游戏。",
  },
  invalid: { en: "That is not a link that works.", zh: "该链接无效。" },
  notReader: {
    en: "That is not a reader’s link, so it must not be published.",
    zh: "这不是只读链接，不能公开。",
  },
  otherGame: { en: "That link is for other games.", zh: "该链接属于其他游戏。" },
});

const ROW_CHOICES = [3, 5, 10, 20, 50];
const THEMES = /** @type {const} */ (["dark", "light", "auto"]);
/** In pixels: what a row needs, and what the lines above and below the rows do. */
const ROW_HEIGHT = 49;
const FRAME_HEIGHT = 155;

/** @param {{desk: Desk}} props */
export function Embedding({ desk }) {
  const { game } = desk;
  const [choices, setChoices] = useState({ groups: "", dimension: "", top: "10", theme: "dark" });
  const [link, setLink] = useState("");
  const isPrivate = game.visibility === "private";
  const { key, problem } = useReaderKey(desk, isPrivate ? link : "");

  const dimension = dimensionOf(game, choices.dimension);
  const query = {
    game: game.game_id,
    groups: choices.groups || null,
    dimension: dimension === "alltime" ? null : dimension,
    top: choices.top,
    theme: choices.theme,
  };
  const path = linkWithKey("/embed", query, key);
  const overlayPath = linkWithKey("/embed", { ...query, transparent: true }, key);
  /** @param {string} path */
  const published = (path) => new URL(path, desk.site.joinUrl).href;

  /** @type {(name: keyof typeof choices, label: string, options: unknown[][]) => unknown} */
  const select = (name, label, options) => html`
    <${Field}
      as="select"
      label=${label}
      value=${{ ...choices, dimension }[name]}
      onValue=${(/** @type {string} */ value) => setChoices({ ...choices, [name]: value })}
      children=${options.map(([value, text]) => html`<option value=${value}>${text}</option>`)}
    />
  `;
  const kinds = GROUP_KINDS.filter((kind) => kind !== "region" || can("regions"));
  const tables = [["", t("players")], ...kinds.map((kind) => [kind, kindTitle(kind)])];
  const periods = game.dimensions.map((each) => [each, dimensionName(each)]);
  const rows = ROW_CHOICES.map((count) => [count, count]);
  const themes = THEMES.map((theme) => [theme, t(theme)]);
  const snippet = frameOf(published(path), game.game_name, Number(choices.top));

  return html`
    <${Card} title=${t("title")} hint=${t("hint")}>
      <div class="pair">
        ${select("groups", t("table"), tables)}
        ${can("games") && periods.length > 1 && select("dimension", t("period"), periods)}
        ${select("top", t("rows"), rows)} ${select("theme", t("theme"), themes)}
      </div>
      ${isPrivate && html`<${Field} label=${t("link")} hint=${t("linkHint")} value=${link} onValue=${setLink} autocomplete="off" />`}
      ${problem && html`<p class="notice bad" role="alert">${problem}</p>`}
      ${
        (key || !isPrivate) &&
        html`
          <h3>${t("site")}</h3>
          <${Copyable} desk=${desk} label=${t("site")} text=${snippet} />
          <h3>${t("obs")}</h3>
          <${Copyable} desk=${desk} label=${t("obs")} text=${published(overlayPath)} />
          <div><${NewTabLink} class="button" href=${path}>${t("preview")}<//></div>
        `
      }
    <//>
  `;
}

/**
 * The key in a link, once the server has said that it can read this game and do no more.
 * @param {Desk} desk
 * @param {string} link or a bare key
 * @returns {{key?: string, problem?: string}}
 */
function useReaderKey(desk, link) {
  const key = keyIn(link.trim());
  /** @type {(token: string) => Promise<{role: string, games?: string[]}>} */
  const identify = (token) => api("/api/me", { token });
  const { data: holder, error } = useLoad(desk, identify, key ? [key] : null, { quiet: true });
  if (!link.trim()) return {};
  if (!key || error?.isRefusal) return { problem: t("invalid") };
  if (!holder) return { problem: error?.message };
  if (holder.role !== "reader") return { problem: t("notReader") };
  if (holder.games && !holder.games.includes(desk.game.game_id)) return { problem: t("otherGame") };
  return { key };
}

/** @type {(address: string, title: string, rows: number) => string} */
function frameOf(address, title, rows) {
  return [
    `<iframe src="${asAttribute(address)}"`,
    `  title="${asAttribute(title)}" width="100%" height="${FRAME_HEIGHT + rows * ROW_HEIGHT}"`,
    `  style="border: 0" loading="lazy"></iframe>`,
  ].join("\n");
}

/** @param {string} text */
function asAttribute(text) {
  return text.replaceAll("&", "&amp;").replaceAll('"', "&quot;").replaceAll("<", "&lt;");
}
