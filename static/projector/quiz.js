import { useBoard } from "../lib/board-page.js";
import { useContest } from "../lib/contest.js";
import { html } from "../lib/ui.js";
import { ROWS } from "./paging.js";
import { t } from "./words.js";

/** The wall polls beside its stream too: nobody is there to notice one that has gone quiet. */
const PACE = { polling: 2000, live: 5000 };

/**
 * The quiz, on a server with no other game.
 * @returns {import("./paging.js").Show}
 */
export function useShow() {
  const contest = useContest(PACE);
  const board = useBoard(contest, ROWS);
  const { Live } = contest;
  return {
    contest,
    board,
    turnTo: (offset) => board.turnTo({ department: "", offset }),
    departments: board.data?.departments ?? [],
    live: Live && html`<${Live} contest=${contest} />`,
    problem: contest.error && !contest.game ? t("failed") : undefined,
  };
}
