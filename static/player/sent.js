// Which scores each player has sent from this browser. What has become of them is for the server to say.
import { recall, remember } from "../lib/storage.js";
import { useLayoutEffect, useState } from "../lib/ui.js";

/** @import { Receipt } from "../lib/types.js" */

/**
 * @typedef {object} Sent
 * @property {string} id
 * @property {string} user_id
 * @property {string} score
 * @property {string} [part]
 * @property {boolean} [routine] it went into the round then running, and no review has been seen
 * @property {boolean} [byLink] it was sent with a personal link, so typing the player's name does not show it
 * @property {boolean} [noticed] the player has seen its rejection
 */

/** @typedef {ReturnType<typeof useSent>} SentScores */

const MOST_FOR_A_PLAYER = 10;
/** A desk where everyone enters their score sees many players. */
const MOST_FOR_A_GAME = 1000;

/**
 * Whether screening has held or rejected a score, and that still stands.
 * @param {Receipt} receipt
 */
export const isDisputed = ({ status }) => ["suspicious", "rejected", "appealed"].includes(status);

/**
 * One player's scores in one game, newest first, as all tabs know them.
 * @param {string} gameId
 * @param {string | undefined} userId
 * @param {boolean} byLink whether they have opened their personal link
 */
export function useSent(gameId, userId, byLink) {
  const key = `receipts.${gameId}`;
  const [all, setAll] = useState(/** @type {() => Sent[]} */ (() => recall(key) ?? []));
  useLayoutEffect(() => {
    const follow = () => setAll(recall(key) ?? []);
    addEventListener("storage", follow);
    return () => removeEventListener("storage", follow);
  }, [key]);

  /** @param {(before: Sent[]) => Sent[]} change */
  const edit = (change) =>
    setAll((before) => {
      const after = change(recall(key) ?? before);
      remember(key, after);
      return after;
    });

  return {
    scores: all.filter((each) => each.user_id === userId && (byLink || !each.byLink)),
    /**
     * @param {Receipt} receipt
     * @param {Pick<Sent, "score" | "part">} attempt
     */
    add(receipt, { score, part }) {
      const { id, user_id } = receipt;
      const routine = !isDisputed(receipt) && !receipt.past_round;
      const added = { id, user_id, score, part, routine, byLink };
      edit((before) => {
        const own = before.filter((each) => each.user_id === user_id && each.id !== id);
        const others = before.filter((each) => each.user_id !== user_id);
        return [added, ...own.slice(0, MOST_FOR_A_PLAYER - 1), ...others].slice(0, MOST_FOR_A_GAME);
      });
    },
    /** @type {(id: string, marks: Pick<Sent, "routine" | "noticed">) => void} */
    mark: (id, marks) =>
      edit((before) => before.map((each) => (each.id === id ? { ...each, ...marks } : each))),
    /** @param {string} id */
    forget: (id) => edit((before) => before.filter((each) => each.id !== id)),
  };
}
