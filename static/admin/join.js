// How players and the projector reach the contest.
import { withQuery } from "../lib/api.js";
import { translator } from "../lib/i18n.js";
import { useImage } from "../lib/image.js";
import { identifiesByName } from "../lib/rules.js";
import { can } from "../lib/server.js";
import { html } from "../lib/ui.js";
import { GAME_QUERY } from "./game.js";
import { linkWithKey, othersCanReach } from "./links.js";
import { Card, Copyable, NewTabLink } from "./parts.js";
import { useWallKey, WallLink, WhoGetsIn } from "./private-game.js";

/** @import { Desk } from "./types.js" */

const t = translator({
  title: { en: "Invite the players", zh: "邀请选手" },
  open: {
    en: "Players scan this code, on the same Wi-Fi as this computer.",
    zh: "选手连接与这台电脑相同的 Wi-Fi，扫码即可参加。",
  },
  server: {
    en: "This code shows the leaderboard. Only you can enter scores.",
    zh: "扫码可查看排行榜，成绩只能由你录入。",
  },
  player: {
    en: "Players scan this code, and sign in with their work account.",
    zh: "选手扫码后，用工作账号登录即可参加。",
  },
  roster: {
    en: "This code shows the leaderboard. Entering a score takes a personal link, from Set-up.",
    zh: "扫码可查看排行榜；录入成绩需使用专属链接，请到“设置”中获取。",
  },
  game: {
    en: "This code shows the leaderboard. Scores come from the game itself.",
    zh: "扫码可查看排行榜，成绩由游戏提交。",
  },
  qr: { en: "QR code of the player’s page", zh: "选手页面的二维码" },
  address: { en: "Address of the player’s page", zh: "选手页面的网址" },
  projector: { en: "Open the projector", zh: "打开投影页" },
  playerPage: { en: "Open the player’s page", zh: "打开选手页面" },
  trouble: { en: "Phones cannot connect?", zh: "手机连不上？" },
  network: {
    en: "Put them on the same Wi-Fi as the computer that runs Ladder. Guest Wi-Fi often keeps devices apart.",
    zh: "让手机和运行 Ladder 的电脑连接同一个 Wi-Fi。访客 Wi-Fi 通常会隔离设备。",
  },
  firewall: {
    en: "Allow Ladder through that computer’s firewall, and turn off any VPN.",
    zh: "在那台电脑的防火墙中允许 Ladder，并关闭 VPN。",
  },
  addresses: {
    en: "Try each address below on a phone. Open the projector beside the one that works, and its QR code will use it.",
    zh: "用手机逐个尝试下面的网址。哪个能打开，就点它旁边的“投影页”，大屏上的二维码会改用该网址。",
  },
  noAddress: {
    en: "Phones cannot reach this address. Check that the computer running Ladder is on the Wi-Fi.",
    zh: "手机无法访问这个网址，请确认运行 Ladder 的电脑已连接 Wi-Fi。",
  },
  seasonProjector: { en: "Project the season", zh: "投影赛季榜" },
  projectorAt: { en: "Projector", zh: "投影页" },
});

/** @param {{desk: Desk}} props */
export function Join({ desk }) {
  const { joinUrl } = desk.site;
  const submit = /** @type {"open" | "player" | "server" | "roster"} */ (desk.game.submit);
  const hint = identifiesByName(desk.game) || submit === "roster" ? submit : "game";
  const addresses = desk.site.addresses.filter(othersCanReach);
  // `_of` only makes the browser fetch a new picture when the address changes.
  const qrCode = useImage(withQuery("/api/join/qr.png", { ...GAME_QUERY, _of: joinUrl }));
  const isPrivate = desk.game.visibility === "private";
  const wall = useWallKey(desk);
  const opensHere = !isPrivate || Boolean(wall.key);
  const projector = linkWithKey("/projector", GAME_QUERY, wall.key);
  const season = linkWithKey("/projector", { ...GAME_QUERY, dimension: "season" }, wall.key);
  // A work account opens the player's page by itself.
  const playerPage = linkWithKey("/", GAME_QUERY, desk.me.staff ? undefined : wall.key);
  const links = html`
    <${NewTabLink} class="button primary" href=${projector}>${t("projector")}<//>
    ${can("periods") && desk.game.season && html`<${NewTabLink} class="button" href=${season}>${t("seasonProjector")}<//>`}
    <${NewTabLink} class="button" href=${playerPage}>${t("playerPage")}<//>
  `;
  return html`
    <${Card} title=${t("title")} hint=${isPrivate ? undefined : t(hint)}>
      ${!othersCanReach(joinUrl) && html`<p class="notice warn">${t("noAddress")}</p>`}
      ${isPrivate && html`<${WhoGetsIn} />`}
      <img class="join-code" src=${qrCode} alt=${t("qr")} />
      <${Copyable} desk=${desk} label=${t("address")} text=${joinUrl} />
      ${opensHere && links} ${isPrivate && html`<${WallLink} desk=${desk} wall=${wall} />`}
      <details>
        <summary>${t("trouble")}</summary>
        <ol class="numbered hint">
          <li>${t("network")}</li>
          <li>${t("firewall")}</li>
          ${addresses.length > 0 && html`<li>${t("addresses")}</li>`}
        </ol>
        <ul class="rows">
          ${addresses.map(
            (address) => html`
              <li>
                <code class="grow">${address}</code>
                ${opensHere && html`<${NewTabLink} class="button small" href=${new URL(projector, address).href}>${t("projectorAt")}<//>`}
              </li>
            `,
          )}
        </ul>
      </details>
    <//>
  `;
}
