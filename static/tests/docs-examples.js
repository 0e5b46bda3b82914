// Reads the examples in a page under docs/. A code fence opts in by a word after its language:
//
//   ```sh serve      starts the server, in place of any earlier one, in the same directory
//   ```sh run        runs in bash against that server; variables carry over to the next example
//   ```sh run=v5     the same, on a new server of that stage unless the page has one; sets ADMIN_TOKEN
//   ```sh run watch  never ends, and is stopped once it has printed its result
//   ```js run        runs as if pasted into the console of a page at localhost:3000
//   ```go generated  is run, with the sh example of that mark, by stages/e2e/platform/generated_test.go
//   ```js rewards    is run by stages/e2e/screening/rewards_test.go
//   ```json result   what the example before it prints; objects may have more fields than are shown
//   ```text result   the same, as text
//
// In a result, … stands for any text. The server is written localhost:8080.

/** Every fenced block, as `{ line, language, marks, code, result }`. A result joins its example. */
export function examplesIn(markdown) {
  const examples = [];
  for (const match of markdown.matchAll(/^```(\w*)(.*)\n([^]*?)^```$/gm)) {
    const [, language, words, code] = match;
    const marks = Object.fromEntries(
      words
        .split(" ")
        .filter(Boolean)
        .map((word) => word.split("=")),
    );
    const line = markdown.slice(0, match.index).split("\n").length;
    if ("result" in marks) examples.at(-1).result = { language, code };
    else examples.push({ line, language, marks, code });
  }
  return examples;
}

export const runs = ({ marks }) => "run" in marks || "serve" in marks;

function textPattern(shown) {
  const literals = shown.split("…").map((text) => text.replace(/[^\w\s]/g, "\\$&"));
  return new RegExp(`^${literals.join("[^]*")}$`);
}

/** The output as the page would show it if all were well, to compare with `expected(result)`. */
export function asShown(output, result) {
  if (result.language !== "json") return narrow(tidy(output), tidy(result.code));
  try {
    return narrow(JSON.parse(output), expected(result));
  } catch {
    return output;
  }
}

export function expected({ language, code }) {
  return language === "json" ? JSON.parse(code) : tidy(code);
}

const tidy = (text) => text.replaceAll("\r", "").trim();

/** Drops what a shown value leaves out. A reply with an error is kept whole, to be read. */
function narrow(value, shown) {
  if (typeof shown === "string" && typeof value === "string") {
    return textPattern(shown).test(value) ? shown : value;
  }
  if (!(value instanceof Object && shown instanceof Object) || (value.error && !shown.error))
    return value;
  if (Array.isArray(value)) return value.map((item, i) => narrow(item, shown[i]));
  return Object.fromEntries(Object.keys(shown).map((key) => [key, narrow(value[key], shown[key])]));
}
