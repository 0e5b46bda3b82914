// The 3-2-1 reveal. Each place has a button of its own, so that a second tap gives nothing away.
import { metal } from "../lib/board.js";
import { groupName, kindTitle } from "../lib/groups.js";
import { translator } from "../lib/i18n.js";
import { identifiesByName } from "../lib/rules.js";
import { html, useState } from "../lib/ui.js";
import { Action } from "./actions.js";
import { Field } from "./form.js";
import { useGroupKinds } from "./groups.js";
import { useLoad } from "./loading.js";
import { Who } from "./parts.js";

/** @import { Entry, Group, GroupKind } from "../lib/types.js" */
/** @import { Desk } from "./types.js" */

const t = translator({
  closeFirst: { en: "Close the contest first.", zh: "请先结束比赛。" },
  whose: { en: "Podium of", zh: "颁奖对象" },
  players: { en: "Players", zh: "个人排名" },
  show: { en: "Show the podium", zh: "显示领奖台" },
  takeDown: { en: "Take the podium down", zh: "收起领奖台" },
  place3: { en: "Reveal 3rd place", zh: "揭晓第三名" },
  place2: { en: "Reveal 2nd place", zh: "揭晓第二名" },
  place1: { en: "Reveal the winner", zh: "揭晓冠军" },
  revealed: { en: "Revealed", zh: "已揭晓" },
  vacant: { en: "Nobody", zh: "空缺" },
});

/** In the order of the reveal. */
export const PLACES = /** @type {const} */ ([3, 2, 1]);

/** @param {{desk: Desk, look: string, entries?: Entry[]}} props */
export function Reveal({ desk, look, entries }) {
  const { shown, revealed } = desk.game.podium;
  const closed = desk.game.status === "closed";
  const kinds = useGroupKinds(desk);
  const [chosen, choose] = useState("");
  const groups = shown ? desk.game.podium.groups : kinds.find((kind) => kind === chosen);
  const table = useLoad(desk, desk.client.groups, groups ? [groups, { top: PLACES.length }] : null);
  const holders = groups ? table.data && rankedGroups(groups, table.data.entries) : entries;

  /** @type {(rank: (typeof PLACES)[number], turn: number) => unknown} */
  function place(rank, turn) {
    const holder = holders?.[rank - 1];
    const isNext = shown && turn === revealed;
    return html`
      <li class=${metal(rank)}>
        <span class="medal">${holder?.rank ?? rank}</span>
        <div class="grow">
          ${holder && html`<${Who} person=${holder} byName=${identifiesByName(desk.game)} />`}
          ${holders && !holder && html`<span class="muted">${t("vacant")}</span>`}
        </div>
        <${Action}
          desk=${desk}
          look=${isNext && "primary"}
          disabled=${!isNext}
          run=${() => desk.client.setPodium({ shown: true, revealed: turn + 1, groups })}
        >
          ${t(turn < revealed ? "revealed" : `place${rank}`)}
        <//>
      </li>
    `;
  }

  return html`
    ${
      kinds.length > 0 &&
      html`<${Field}
        as="select"
        label=${t("whose")}
        value=${groups ?? ""}
        disabled=${shown}
        onValue=${choose}
      >
        <option value="">${t("players")}</option>
        ${kinds.map((kind) => html`<option value=${kind}>${kindTitle(kind)}</option>`)}
      <//>`
    }
    <${Action}
      desk=${desk}
      look=${look}
      disabled=${!closed}
      run=${() => desk.client.setPodium({ shown: !shown, revealed: 0, groups })}
    >
      ${t(shown ? "takeDown" : "show")}
    <//>
    ${!closed && html`<p class="hint full">${t("closeFirst")}</p>`}
    ${
      shown &&
      html`<ol class="rows places full">
        ${PLACES.map(place)}
      </ol>`
    }
  `;
}

/**
 * Groups as the holders of places. One with too few members has none.
 * @param {GroupKind} kind
 * @param {Group[]} groups
 */
function rankedGroups(kind, groups) {
  const ranked = groups.filter(({ rank }) => rank !== null);
  return ranked.map(({ rank, name }) => ({ rank, user_id: "", name: groupName(kind, name) }));
}
