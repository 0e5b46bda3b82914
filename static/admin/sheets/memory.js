// The choices that were made for earlier files, and which of them are safe for the next one.
import { recall, remember } from "../../lib/storage.js";
import { isAboutReading } from "./choices.js";
import { likelyEncoding } from "./encodings.js";

/** @import { Choices, Preview, SheetReading } from "./types.js" */

/**
 * How one kind of file is read.
 * @typedef {object} Layout
 * @property {string[]} headers as they were read in the end
 * @property {string[]} proposed the headers that the server found by itself, if any
 * @property {string[]} sheets
 * @property {string[]} abbreviations of zones, for which the chosen zone stands
 * @property {Choices} choices
 */

const MOST_REMEMBERED = 20;

/** Each try sends the whole file again. */
const MOST_TRIED = 3;

/** @type {(a?: string[], b?: string[]) => boolean} */
const same = (a = [], b = []) => JSON.stringify(a) === JSON.stringify(b);

/** @param {string} key one for each game and purpose, since the same headers may mean other things elsewhere */
export function layoutStore(key) {
  /** @returns {Layout[]} the latest first */
  const all = () => recall(key) ?? [];

  /** @param {string[]} headers */
  const without = (headers) => all().filter((layout) => !same(layout.headers, headers));

  return {
    all,
    /** @param {Layout} layout */
    keep: (layout) => remember(key, [layout, ...without(layout.headers)].slice(0, MOST_REMEMBERED)),
    /** @param {string[]} headers */
    forget: (headers) => remember(key, without(headers)),
  };
}

/**
 * What is worth remembering of a preview, if anything. Replacing the table is decided anew for each file.
 * @param {Preview<unknown>} preview
 * @param {string[]} proposed
 * @returns {Layout | undefined}
 */
export function layoutOf({ reading, error, choices: made }, proposed) {
  const { sheet, encoding, header_row, column, dates, timezone } = made;
  const choices = { sheet, encoding, header_row, column, dates, timezone };
  const isChosen = Object.values(choices).some(Boolean);
  if (!isChosen || !reading?.headers.length || isAboutReading(error)) return undefined;
  const { headers, sheets } = reading;
  return { headers, proposed, sheets, abbreviations: abbreviationsIn(reading), choices };
}

/**
 * The short names of zones that follow the times in the first rows, such as EST.
 * @param {SheetReading} [reading]
 */
function abbreviationsIn(reading) {
  const cells = reading?.first_rows.flatMap((row) => row.cells) ?? [];
  return [...new Set(cells.flatMap((cell) => /:\d\d.* ([A-Z]{1,4}T)$/.exec(cell)?.[1] ?? []))];
}

/**
 * Improves on a preview with what the console knows: a remembered layout, or else the likely encoding.
 * @template Result
 * @param {Preview<Result>} plain
 * @param {Layout[]} layouts
 * @param {(choices: Choices) => Promise<Preview<Result>>} preview
 * @returns {Promise<Preview<Result>>}
 */
export async function withKnownChoices(plain, layouts, preview) {
  const found = plain.reading?.headers;
  const likely = layouts.filter(
    ({ headers, proposed }) => same(headers, found) || same(proposed, found),
  );
  for (const layout of likely.slice(0, MOST_TRIED)) {
    const recalled = await tryLayout(plain, layout, preview);
    if (recalled) return { ...recalled, rememberedFor: layout.headers };
  }

  if (plain.error?.code !== "sheet_encoding" || plain.choices.encoding) return plain;
  const decoded = await preview({ ...plain.choices, encoding: likelyEncoding() });
  return withKnownChoices(decoded, layouts, preview);
}

/**
 * Reads a file by a layout. The result is dropped unless the file turns out to have the layout's headers.
 * @template Result
 * @param {Preview<Result>} plain
 * @param {Layout} layout
 * @param {(choices: Choices) => Promise<Preview<Result>>} preview
 */
async function tryLayout(plain, layout, preview) {
  const { sheet, encoding, header_row, column, dates, timezone } = layout.choices;
  let tried = plain;

  /** @param {Choices} more which never overrule what was chosen for this file */
  async function add(more) {
    const open = Object.entries(more).filter(
      ([name, value]) => value && tried.choices[/** @type {keyof Choices} */ (name)] === undefined,
    );
    if (open.length > 0) tried = await preview({ ...tried.choices, ...Object.fromEntries(open) });
  }

  // An encoding or a date order only answers a question. A file that shows its own is read that way.
  await add({
    encoding: plain.error?.code === "sheet_encoding" ? encoding : undefined,
    sheet: same(plain.reading?.sheets, layout.sheets) ? sheet : undefined,
    header_row: same(plain.reading?.headers, layout.headers) ? undefined : header_row,
  });
  if (!same(tried.reading?.headers, layout.headers)) return undefined;
  if (["sheet", "encoding"].includes(tried.error?.field ?? "")) return undefined;

  const isSameZone = abbreviationsIn(tried.reading).every((name) =>
    layout.abbreviations.includes(name),
  );
  await add({ column, timezone: isSameZone ? timezone : undefined });
  if (tried.error?.field === "dates") await add({ dates });

  // The game may have changed since, and no longer have a part that was chosen.
  const isRefused = tried.error?.field === "column";
  return tried === plain || isRefused ? undefined : tried;
}
