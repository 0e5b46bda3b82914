// The `friends` capability: whom the visitor follows, and what those people are up to.
import { api } from "../../lib/api.js";
import { nameOf } from "../../lib/board.js";
import { formatNumber, formatScore } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { refresh, useData } from "../../lib/data.js";
import { classes, html, useMemo, useState } from "../../lib/ui.js";
import { pathOf } from "../../lib/account-store.js";
import { LineForm, OwnId, useAction } from "./parts.js";

/** @import { Page } from "../../lib/game.js" */
/** @import { Entry, Game, Person } from "../../lib/types.js" */
/** @import { User } from "../../lib/account-store.js" */
/** @import { Scene } from "./game.js" */

/** @typedef {Person & {mutual: boolean, online?: boolean}} Friend */
/** @typedef {ReturnType<typeof useCircle>} Circle */

const t = translator({
  friends: { en: "My friends", zh: "我的好友" },
  how: {
    en: "Swap IDs, or pick a player on any board. Once you have added each other, you both see who is online.",
    zh: "互换 ID，或在榜单上点选玩家即可添加。互为好友后，还能看到对方是否在线。",
  },
  failed: { en: "Your friends could not be listed.", zh: "好友列表加载失败。" },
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

/** Friends on other pages of the board change unseen, so the list is read at least this often. */
const LIST_INTERVAL = 40_000;
const STEP = 20;

/**
 * The visitor's friends, if they have signed up. The list may be long, so it does not follow the game.
 * @param {User | null} user
 * @param {unknown} [version] the list is read again when this changes
 */
function useCircle(user, version) {
  const token = user?.token;
  const path = user && `${pathOf(user)}/friends`;
  /** @type {(path: string, version: unknown) => Promise<{friends: Friend[]}>} */
  const read = (path) => api(path, { token });
  const { shown, error } = useData(read, path && token ? [path, version] : null, { ofGame: false });

  /** @param {"PUT" | "DELETE"} method */
  const change = (method) => async (/** @type {string} */ id) => {
    await api(`${path}/${encodeURIComponent(id)}`, { method, token });
    await refresh();
  };
  const friends = error ? undefined : shown?.friends;
  return { friends, error, add: change("PUT"), remove: change("DELETE") };
}

/**
 * The friends, as their board has them. The list has no timer of its own, which could take it past the
 * board. It is read when a board arrives that tells of other people.
 * @param {User | null} user
 * @param {Page} page
 */
function useCircleOfBoard(user, page) {
  /** @type {(Person & {mutual?: boolean, online?: boolean})[]} */
  const people = [...page.entries, ...(page.unranked ?? [])];
  const version = useMemo(() => {
    const states = people.map(({ user_id, mutual }) => `${user_id} ${mutual}`).sort();
    const count = page.total + (page.unranked_total ?? 0);
    return [states, count, Math.floor(Date.now() / LIST_INTERVAL)];
  }, [page]);
  const circle = useCircle(user, version);
  const onBoard = new Map(people.map((person) => [person.user_id, person]));
  const friends = circle.friends?.map((friend) => ({ ...friend, ...onBoard.get(friend.user_id) }));
  return { ...circle, friends };
}

/** @param {{scene: Scene, userId: string}} props */
export function FriendButton({ scene: { site, visitor }, userId }) {
  const { busy, refusal, run } = useAction();
  const isOffered = visitor.usesAccount && userId !== visitor.userId;
  const circle = useCircle(isOffered ? site.account.user : null);
  if (!circle.friends) return html`<${ListFailure} error=${circle.error} />`;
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

/** @param {{error?: Error}} props */
function ListFailure({ error }) {
  return error && html`<p class="notice warn" role="status">${t("failed")} ${error.message}</p>`;
}

/**
 * Whether a friend is online, and how their score last moved.
 * @param {{entry: Entry, game: Game}} props
 */
export function Activity({ entry: { online, score_change: change }, game }) {
  const isBetter = Number(change) > 0 === (game.order === "desc");
  return html`
    <span class="activity">
      ${online && html`<span class="presence good">${t("online")}</span>`}
      ${
        change
          ? html`<span class="change ${isBetter ? "good" : "bad"}" title=${t("change")}
              >${change > 0 && "+"}${formatScore(game, change)}</span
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

/** @param {{scene: Scene, page: Page}} props `page` is of the friends' board above it */
export function ManageFriends({ scene, page }) {
  const { account } = scene.site;
  const [limit, setLimit] = useState(STEP);
  const circle = useCircleOfBoard(account.user, page);
  const friends = (circle.friends ?? []).toSorted(
    (a, b) =>
      Number(b.online ?? 0) - Number(a.online ?? 0) || nameOf(a).localeCompare(nameOf(b), "zh"),
  );
  return html`
    <section class="card stack" aria-label=${t("friends")}>
      <h2>${t("friends")} <span class="muted">${formatNumber(circle.friends?.length)}</span></h2>
      <p class="hint">${t("how")}</p>
      <div class="pair">
        <${OwnId} id=${account.user?.user_id} />
        <${LineForm} primary label=${t("friendId")} button=${t("add")} onSubmit=${circle.add} />
      </div>
      <${ListFailure} error=${circle.error} />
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
