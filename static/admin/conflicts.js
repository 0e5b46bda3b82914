// Every action says which state the organiser saw, and the server refuses it if that has changed.
import { translator } from "../lib/i18n.js";
import { useRef } from "../lib/ui.js";

/** @import { ApiError } from "../lib/api.js" */
/** @import { GameClient } from "./client.js" */
/** @import { Desk, FullGame } from "./types.js" */

const t = translator({
  overtaken: {
    en: "Somebody else got there first, so nothing was done. {what}",
    zh: "有人抢先了一步，本次操作没有执行。{what}",
  },
  repeated: {
    en: "Your earlier press seems to have arrived, so nothing was repeated. {what}",
    zh: "你上一次的操作应该已经送达，因此没有重复执行。{what}",
  },
});

const CHANGES = {
  game: {
    en: "This game was deleted, and another now has its ID.",
    zh: "原游戏已被删除，现在使用这个 ID 的是另一个游戏。",
  },
  round: { en: "A new round has begun.", zh: "新一轮已经开始。" },
  frozen: { en: "The board has been frozen.", zh: "榜单已被封榜。" },
  unfrozen: { en: "The freeze has been ended.", zh: "封榜已被解除。" },
  closed: { en: "The contest has been closed.", zh: "比赛已被结束。" },
  reopened: { en: "The contest has been reopened.", zh: "比赛已被重新开放。" },
  podium: { en: "The podium has moved on.", zh: "领奖台的进度已经变了。" },
  opens_at: { en: "The opening time has been changed.", zh: "开始时间已被修改。" },
  closes_at: { en: "The closing time has been changed.", zh: "结束时间已被修改。" },
  roster: { en: "The roster has been replaced.", zh: "名单已被替换。" },
  score_status: { en: "That score’s status has changed.", zh: "这条成绩的状态已经变了。" },
  score: { en: "That score has been corrected.", zh: "这条成绩已被更正。" },
  time_spent: { en: "That attempt’s time has been corrected.", zh: "这条成绩的用时已被更正。" },
  hidden: { en: "That player has been hidden or shown.", zh: "该选手已被隐藏或恢复显示。" },
  server_key: { en: "The server key has been replaced.", zh: "服务器密钥已被更换。" },
  player_tokens: { en: "Every player has been signed out.", zh: "所有玩家令牌已经失效。" },
  admin_token: { en: "The admin token has been replaced.", zh: "管理令牌已被更换。" },
  setting: { en: "The setting has been changed.", zh: "这项设置已被修改。" },
};

const whatChanged = translator(CHANGES);

/**
 * The version that was seen of each part of the state that an action depends on.
 * @typedef {Record<string, string>} Versions
 */

/**
 * The query that makes a request depend on those parts. A refusal names the first that has changed.
 * @param {Versions} versions
 */
export function seenQuery(versions) {
  const pairs = Object.entries(versions).map(([part, version]) => `${part}:${version}`);
  return { seen: pairs.join(",") };
}

/** @param {unknown} error */
export const isConflict = (error) => /** @type {ApiError} */ (error)?.code === "changed";

/**
 * Says what has changed, in the organiser's words.
 * @param {ApiError} error
 * @param {FullGame} seen the game as it was on screen
 * @param {boolean} isRetry whether the same press has been made before, and got no answer
 */
export function explainConflict({ field = "" }, seen, isRetry) {
  let change = Object.hasOwn(CHANGES, field) ? field : "setting";
  if (field === "frozen" && seen.frozen) change = "unfrozen";
  if (field === "closed" && seen.closed) change = "reopened";
  const what = whatChanged(/** @type {keyof typeof CHANGES} */ (change));
  return t(isRetry ? "repeated" : "overtaken", { what });
}

/**
 * For a form that takes a while to fill in. Its request depends on the state that was on screen when the
 * typing began. Once the organiser has been told of a conflict, it depends on the present state.
 * @param {Desk} desk
 * @param {boolean} hasBegun
 */
export function useClientAsSeen(desk, hasBegun) {
  const asSeen = useRef(desk.client);
  const wasTold = useRef(false);
  if (!hasBegun || wasTold.current) asSeen.current = desk.client;

  /** @type {<T>(request: (client: GameClient) => Promise<T>) => Promise<T>} */
  return (request) => {
    wasTold.current = false;
    return request(asSeen.current).catch((error) => {
      wasTold.current = isConflict(error);
      throw error;
    });
  };
}
