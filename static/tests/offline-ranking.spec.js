// The browser's ranking, against the cases that the server's ranking also passes.

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { findFault, playerKey, rankAttempts } from "../v1/ranking.js";

const cases = JSON.parse(
  readFileSync(new URL("../../backend/ranking/testdata/cases.json", import.meta.url)),
);

for (const { title, attempts, want } of cases.tables) {
  test(title, () => {
    expect(attempts.filter(findFault)).toEqual([]);
    // Once a second apart, and once all in the same instant, where only the order can decide.
    for (const gap of [1000, 0]) {
      const at = (index) => new Date(index * gap).toISOString();
      const table = rankAttempts(
        attempts.map((one, index) => ({ ...one, submitted_at: at(index) })),
      );
      expect(table).toMatchObject(want.map((entry, index) => ({ ...entry, rank: index + 1 })));
    }
  });
}

test("spellings of one name are one player", () => {
  expect(cases.same_player.filter(([a, b]) => playerKey(a) !== playerKey(b))).toEqual([]);
});

test("different names are different players", () => {
  expect(cases.different_players.filter(([a, b]) => playerKey(a) === playerKey(b))).toEqual([]);
});

test("invalid attempts are refused", () => {
  expect(cases.refused.filter((attempt) => !findFault(attempt))).toEqual([]);
});
