// The `games` capability: the wall shows the game and dimension that its address names.
import { QUIZ } from "../lib/contest.js";
import { LiveSigns, useArena, useCatalogue, useQuizStats } from "../lib/platform/arena.js";
import { dimensionName, dimensionOf, ResetCountdown } from "../lib/platform/periods.js";
import { useTable } from "../lib/platform/table.js";
import { html, useState } from "../lib/ui.js";
import { ROWS } from "./paging.js";
import { t } from "./words.js";

const asked = new URLSearchParams(location.search);
const id = asked.get("game") || QUIZ;

/** The list is read more often than a phone reads it, so that a wall finds a game added later. */
const CATALOGUE_INTERVAL = 30_000;

/** @returns {import("./paging.js").Show} */
export function useShow() {
  const catalogue = useCatalogue(CATALOGUE_INTERVAL);
  const listed = catalogue.find(id);
  const dimension = dimensionOf(listed, asked.get("dimension"));
  const arena = useArena(catalogue, listed, dimension, { polling: 2000, live: 5000 });
  const [offset, turnTo] = useState(0);
  const board = useTable(arena, { dimension, offset }, ROWS);
  const stats = useQuizStats(arena, dimension);

  const problem = catalogue.games ? t("unknownGame", { id }) : catalogue.error && t("failed");
  return {
    contest: arena,
    board,
    turnTo,
    departments: stats?.departments ?? [],
    live: listed && html`<${LiveSigns} arena=${arena} />`,
    period:
      dimension !== "alltime" &&
      html`<strong class="period-name">${dimensionName(dimension)}</strong>
        <${ResetCountdown} arena=${arena} until=${board.data?.resets_at} />`,
    problem: listed ? undefined : problem,
  };
}
