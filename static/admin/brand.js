// The game's accent colour and logo, and how they look in each theme.
import { accentStyle, Logo } from "../lib/brand.js";
import { translator } from "../lib/i18n.js";
import { html, useRef } from "../lib/ui.js";
import { Action, useAction } from "./actions.js";
import { Field } from "./form.js";
import { fitLogo } from "./logo-file.js";
import { Card } from "./parts.js";

/** @import { Settings } from "./settings.js" */
/** @import { Desk } from "./types.js" */

const t = translator({
  title: { en: "Colour and logo", zh: "主题色与标志" },
  hint: {
    en: "They show on the player’s page, the projector and an embedded board.",
    zh: "会显示在选手页面、投影页和嵌入的榜单上。",
  },
  accentHint: {
    en: "Empty means Ladder’s own. Text gets a lighter or darker shade where it needs one.",
    zh: "留空则使用默认颜色。文字会按需要自动调亮或调暗。",
  },
  pick: { en: "Pick a colour", zh: "选择颜色" },
  choose: { en: "Choose a logo", zh: "选择标志图片" },
  replace: { en: "Replace the logo", zh: "更换标志" },
  logoHint: {
    en: "PNG, JPEG, WebP or SVG. A large picture is made smaller. It shows at once, with no need to save.",
    zh: "支持 PNG、JPEG、WebP 和 SVG，大图会自动缩小。选择后立即生效，无需保存。",
  },
  set: { en: "The logo is on show.", zh: "标志已更新。" },
  remove: { en: "Remove the logo", zh: "移除标志" },
  removed: { en: "The logo has been removed.", zh: "标志已移除。" },
  dark: { en: "Preview in the dark theme", zh: "深色主题预览" },
  light: { en: "Preview in the light theme", zh: "浅色主题预览" },
  sample: { en: "Play", zh: "参赛" },
});

const COLOUR = /^#[0-9a-f]{6}$/i;
/** What the picker shows while there is no accent. */
const OWN_COLOUR = "#3ee6ff";

/**
 * The accent is one of the form's settings, and is saved with them.
 * @param {{desk: Desk, settings: Settings}} props
 */
export function Branding({ desk, settings }) {
  const field = settings.bind("accent");
  const typed = field.value.trim();
  const accent = COLOUR.test(typed) ? typed : "";
  /** @param {{currentTarget: HTMLInputElement}} event */
  const pick = ({ currentTarget }) => field.onValue(currentTarget.value);
  return html`
    <${Card} title=${t("title")} hint=${t("hint")}>
      <div class="columns even">
        <div class="stack">
          <div class="accent-field">
            <${Field} ...${field} placeholder="#e4572e" hint=${t("accentHint")} />
            <input
              type="color"
              aria-label=${t("pick")}
              value=${accent || OWN_COLOUR}
              onInput=${pick}
            />
          </div>
          <${LogoButtons} desk=${desk} />
        </div>
        <div class="pair narrow">
          <${Preview} theme="dark" ...${{ desk, accent }} />
          <${Preview} theme="light" ...${{ desk, accent }} />
        </div>
      </div>
    <//>
  `;
}

/** @param {{desk: Desk}} props */
function LogoButtons({ desk }) {
  const { busy, perform } = useAction(desk);
  const chooser = useRef(/** @type {HTMLInputElement | null} */ (null));

  /** @param {{currentTarget: HTMLInputElement}} event */
  function upload({ currentTarget }) {
    const [file] = currentTarget.files ?? [];
    currentTarget.value = ""; // Or the same file could not be chosen again after a failure.
    if (!file) return;
    perform(async () => {
      await desk.client.setLogo(await fitLogo(file));
      return { text: t("set") };
    });
  }

  const remove = html`<${Action}
    desk=${desk}
    look="quiet"
    run=${desk.client.removeLogo}
    done=${t("removed")}
  >
    ${t("remove")}
  <//>`;
  return html`
    <div class="cluster">
      <button
        type="button"
        class="button"
        aria-busy=${busy}
        onClick=${() => chooser.current?.click()}
      >
        ${t(desk.game.logo ? "replace" : "choose")}
      </button>
      <input ref=${chooser} type="file" accept="image/*" hidden onChange=${upload} />
      ${desk.game.logo && remove}
      <p class="hint">${t("logoHint")}</p>
    </div>
  `;
}

/** @param {{desk: Desk, theme: "dark" | "light", accent: string}} props */
function Preview({ desk: { game }, theme, accent }) {
  return html`
    <div
      class="brand-preview"
      role="img"
      aria-label=${t(theme)}
      data-theme=${theme}
      style=${accentStyle(accent)}
    >
      <${Logo} game=${game} />
      <strong class="neon">${game.game_name}</strong>
      <span class="button primary small">${t("sample")}</span>
    </div>
  `;
}
