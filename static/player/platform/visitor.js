import { QUIZ } from "../../lib/contest.js";
import { useIdentity, useStanding } from "../identity.js";

/** @import { Game } from "../../lib/types.js" */
/** @import { Identity } from "../identity.js" */
/** @import { Account } from "./account.js" */

/** @typedef {ReturnType<typeof useVisitor>} Visitor */

const QUIZ_INTERVAL = 60_000;

/**
 * Who the visitor is in one game: the holder of a personal link, or else a name and department in
 * the quiz, and their account anywhere else.
 * @param {Game} game
 * @param {Account} account
 */
export function useVisitor(game, account) {
  const isQuiz = game.game_id === QUIZ;
  const local = useIdentity(game.game_id);
  const quiz = useStanding({ feed: {}, interval: QUIZ_INTERVAL }, isQuiz ? local.player : null);
  const usesAccount = !isQuiz && !local.invited;

  /** @type {Identity} */
  const identity = isQuiz
    ? local
    : {
        ...local,
        player: local.invited ?? account.user,
        become() {},
        vouch: async ({ name }) =>
          usesAccount ? account.vouch(name, game) : { who: {}, token: local.token },
      };
  return {
    identity,
    usesAccount,
    userId: usesAccount ? account.user?.user_id : (local.invited ?? quiz.standing)?.user_id,
    token: usesAccount ? account.user?.token : local.token,
    /** The visitor's all-time standing in the quiz. */
    quiz,
  };
}
