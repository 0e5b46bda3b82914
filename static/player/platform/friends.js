// The `friends` capability: whom the visitor follows, and what those people are up to.
import { api } from "../../lib/api.js";
import { nameOf } from "../../lib/board.js";
import { formatNumber } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { refresh, useData } from "../../lib/data.js";
import { classes, html, useState } from "../../lib/ui.js";
import { pathOf } from "./account.js";
import { LineForm, OwnId, useAction } from "./parts.js";

/** @import { Entry, Game, Person } from "../../lib/types.js" */
/** @import { User } from "./account.js" */
/** @import { Scene } from "./game.js" */

/** @typedef {Person & {mutual: boolean, online?: boolean}} Friend */
/** @typedef {NonNullable<ReturnType<typeof useCircle>>} Circle */

const t = translator({
  friends: { en: "My friends", zh: "我的好友" },
  how: {
    en: "Swap IDs, or pick a player on any board. Once you have added each other, you both see who is online.",
    zh: "互换 ID，或在榜单上点选玩家即可添加。互为好友后，还能看到对方是否在线。",
  },
  friendId: { en: "A friend’s ID", zh: "好友的 ID" },
  add: { en: "Add", zh: "添加" },
  addFriend: { en: "Add friend", zh: "加为好友" },
  removeFriend: { en: "Remove friend", zh: "删除好友" },
  remove: { en: "Remove", zh: "删除" },
  removeNamed: { en: "Remove {name}", zh: "删除 {name}" },
  online: { en: "Online", zh: "在线" },
  offline: { en: "Offline", zh: "离线" },
  oneWay: { en: "Has not added you", zh: "对方未添加你" },
  change: { en: "Latest change", zh: "最近分数变化" },
  unranked: { en: "Not ranked yet", zh: "尚未上榜" },
  more: { en: "Show more", zh: "显示更多" },
});

/** The server counts a player as online for a minute after each request with their token. */
const PRESENCE_INTERVAL = 40_000;
const STEP = 20;

/**
 * The visitor's friends, if they have signed up.
 * @param {User | null} user
 */
export function useCircle(user) {
  const token = user?.token;
  const path = user && `${pathOf(user)}/friends`;
  /** @type {(path: string) => Promise<{friends: Friend[]}>} */
  const read = (path) => api(path, { token });
  const options = { ofGame: false, every: PRESENCE_INTERVAL };
  const { data } = useData(read, path && token ? [path] : null, options);
  if (!token) return undefined;

  const friends = data?.friends ?? [];
  /** @param {"PUT" | "DELETE"} method */
  const change = (method) => async (/** @type {string} */ id) => {
    await api(`${path}/${encodeURIComponent(id)}`, { method, token });
    await refresh();
  };
  return { friends, size: friends.length, add: change("PUT"), remove: change("DELETE") };
}

/** @param {{scene: Scene, userId: string}} props */
export function FriendButton({
  scene: {
    site: { circle },
    visitor,
  },
  userId,
}) {
  const { busy, refusal, run } = useAction();
  if (!circle || !visitor.usesAccount || userId === visitor.userId) return null;
  const isFriend = circle.friends.some(({ user_id }) => user_id === userId);
  const toggle = () => run(() => (isFriend ? circle.remove : circle.add)(userId));
  return html`
    <button
      type="button"
      class=${classes("button", !isFriend && "primary")}
      aria-disabled=${busy}
      onClick=${toggle}
    >
      ${t(isFriend ? "removeFriend" : "addFriend")}
    </button>
    ${refusal}
  `;
}

/**
 * Whether a friend is online, and how their score last moved.
 * @param {{entry: Entry, order: Game["order"]}} props
 */
export function Activity({ entry: { online, score_change: change }, order }) {
  const isBetter = Number(change) > 0 === (order === "desc");
  return html`
    <span class="activity">
      ${online && html`<span class="presence good">${t("online")}</span>`}
      ${
        change
          ? html`<span class="change ${isBetter ? "good" : "bad"}" title=${t("change")}
              >${change > 0 && "+"}${formatNumber(change)}</span
            >`
          : null
      }
    </span>
  `;
}

/** @param {{scene: Scene, people?: (Person & {online?: boolean})[]}} props */
export function Unranked({ scene, people }) {
  if (!people?.length) return null;
  return html`
    <div class="cluster unranked" role="group" aria-label=${t("unranked")}>
      <span class="hint">${t("unranked")}</span>
      ${people.map(
        (person) => html`
          <button
            key=${person.user_id}
            type="button"
            class="button small"
            onClick=${() => scene.inspect(person)}
          >
            <bdi>${nameOf(person)}</bdi>
            ${person.online && html`<span class="presence good">${t("online")}</span>`}
          </button>
        `,
      )}
    </div>
  `;
}

/** @param {{scene: Scene}} props */
export function ManageFriends({
  scene: {
    site: { circle, account },
  },
}) {
  const [limit, setLimit] = useState(STEP);
  if (!circle) return null;
  const friends = circle.friends.toSorted(
    (a, b) =>
      Number(b.online ?? 0) - Number(a.online ?? 0) || nameOf(a).localeCompare(nameOf(b), "zh"),
  );
  return html`
    <section class="card stack" aria-label=${t("friends")}>
      <h2>${t("friends")} <span class="muted">${formatNumber(circle.size)}</span></h2>
      <p class="hint">${t("how")}</p>
      <div class="pair">
        <${OwnId} id=${account.user?.user_id} />
        <${LineForm} primary label=${t("friendId")} button=${t("add")} onSubmit=${circle.add} />
      </div>
      ${
        friends.length > 0 &&
        html`<ul class="friends">
          ${friends.slice(0, limit).map((friend) => html`<${FriendRow} key=${friend.user_id} ...${{ friend, circle }} />`)}
        </ul>`
      }
      ${
        friends.length > limit &&
        html`<button type="button" class="button quiet" onClick=${() => setLimit(limit * 5)}>
          ${t("more")}
        </button>`
      }
    </section>
  `;
}

/** @param {{friend: Friend, circle: Circle}} props */
function FriendRow({ friend, circle }) {
  const { busy, refusal, run } = useAction();
  const name = nameOf(friend);
  const absence = friend.mutual ? "offline" : "oneWay";
  return html`
    <li>
      <bdi>${name}</bdi>
      <span class=${friend.online ? "presence good" : "hint"}
        >${t(friend.online ? "online" : absence)}</span
      >
      ${refusal}
      <button
        type="button"
        class="button quiet small"
        aria-label=${t("removeNamed", { name })}
        aria-disabled=${busy}
        onClick=${() => run(() => circle.remove(friend.user_id))}
      >
        ${t("remove")}
      </button>
    </li>
  `;
}
