import { identifiesByName } from "../../lib/rules.js";
import { mayOnlyRead, useIdentity, useStanding } from "../identity.js";

/** @import { Game } from "../../lib/types.js" */
/** @import { Identity } from "../identity.js" */
/** @import { Account } from "./account.js" */

/** @typedef {ReturnType<typeof useVisitor>} Visitor */

/**
 * Who the visitor is in one game: the holder of a personal link, or else their work account, or else
 * a name and department where the game knows its players so, and their account anywhere else.
 * @param {Game} game
 * @param {Account} account
 * @param {number} [round] the past one on show
 */
export function useVisitor(game, account, round) {
  const byName = identifiesByName(game);
  const local = useIdentity(game.game_id);
  const quiz = useStanding(byName ? local.player : null, round);
  const holdsLink = local.invited && !local.staff;
  const usesAccount = !byName && !holdsLink;
  const takesAccounts = game.submit === "open" || game.submit === "player";
  const accountsMayScore = usesAccount && takesAccounts && !mayOnlyRead(game, local);

  /** @type {Identity} */
  const identity =
    byName || local.staff
      ? local
      : {
          ...local,
          player: local.invited ?? account.user,
          userId: (local.invited ?? account.user)?.user_id,
          token: usesAccount ? account.user?.token : local.token,
          isLockedOut: usesAccount && game.submit === "player" && account.isSignUpOpen === false,
          become() {},
          learn: usesAccount ? () => {} : local.learn,
          async vouch({ name, department }) {
            if (!usesAccount) return { who: {}, token: local.token };
            const { who, token } = await account.vouch(name, game);
            return { who: { ...who, department: department || undefined }, token };
          },
        };
  return {
    identity,
    usesAccount,
    /** Whether signing up is possible, and of use in this game. It is undefined until that is known. */
    maySignUp: accountsMayScore && account.isSignUpOpen,
    userId: usesAccount ? account.user?.user_id : (quiz.standing ?? local.invited)?.user_id,
    token: usesAccount ? account.user?.token : local.token,
    /** The visitor's all-time standing in the quiz, in the round on show. */
    quiz,
  };
}
