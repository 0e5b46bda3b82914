import { language, locale } from "./language.js";

/** @import { Game } from "./types.js" */

/** @typedef {Pick<Game, "score_format" | "decimals">} ScoreRules */

const ABSENT = "–";
const HALF_A_YEAR = 183 * 86_400_000;

/** @type {Map<string, any>} */
const formatters = new Map();

/**
 * Making a formatter costs far more than using it, and a board needs several for each row.
 * @template Options, Formatter
 * @param {new (locale: string, options: Options) => Formatter} Kind
 * @param {NoInfer<Options>} options
 * @returns {Formatter}
 */
function formatterFor(Kind, options) {
  const key = JSON.stringify([Kind.name, locale(), options]);
  if (!formatters.has(key)) formatters.set(key, new Kind(locale(), options));
  return formatters.get(key);
}

/**
 * @param {number | string | null | undefined} value text is shown without passing through a double
 * @param {number} [maximumFractionDigits] scores have at most six
 */
export function formatNumber(value, maximumFractionDigits = 6) {
  if (value === null || value === undefined) return ABSENT;
  return formatterFor(Intl.NumberFormat, { maximumFractionDigits }).format(
    /** @type {number} */ (value),
  );
}

/**
 * A score, a total or an average of a game: "1,234.5", or "1:23.456" where scores are times.
 * The server has rounded an average to two more decimals than the game's scores have.
 * @param {ScoreRules} game
 * @param {number | string | null | undefined} value
 */
export function formatScore({ score_format, decimals }, value) {
  if (score_format !== "time" || value === null || value === undefined) {
    return formatNumber(value, 8);
  }
  const digits = formatterFor(Intl.NumberFormat, {
    useGrouping: false,
    minimumFractionDigits: decimals,
    maximumFractionDigits: Math.max(decimals, 3),
  }).format(/** @type {number} */ (value));
  return digits.replace(/\d+/, (seconds) => clockFace(Number(seconds)));
}

/**
 * A score as it is put in a box to be edited, which `parseScore` reads back. No score is no text.
 * @param {ScoreRules} game
 * @param {number | string | null | undefined} value
 */
export function scoreAsTyped(game, value) {
  if (value === null || value === undefined) return "";
  return game.score_format === "time" && Number(value) >= 0
    ? formatScore(game, value)
    : String(value);
}

/**
 * Reads a typed score without rounding it. A time may be seconds, m:ss or h:mm:ss.
 * @param {ScoreRules} game
 * @param {string} text
 * @param {string} [minutes] where a time has a second box, for a keypad with no colon
 * @returns {string | null} the number as JSON writes one
 */
export function parseScore({ score_format, decimals }, text, minutes = "") {
  if (score_format !== "time") return parseDecimal(decimals === 0 ? ungrouped(text) : text);
  const seconds = parseTime(minutes.trim(), text.trim());
  return seconds === null ? null : String(seconds);
}

/**
 * A time spent: "42.5 s" under a minute, then "1:05" and "2:01:05.25".
 * @param {number | null | undefined} seconds
 */
export function formatDuration(seconds) {
  if (seconds === null || seconds === undefined) return ABSENT;
  if (seconds < 60) return `${formatNumber(seconds)} ${language() === "zh" ? "秒" : "s"}`;
  const fraction = seconds.toFixed(3).replace(/^\d+|\.?0+$/g, "");
  return clockFace(Math.floor(seconds)) + fraction;
}

/**
 * The time left, rounded up so that 0:00 means now: "4:05", "1:04:05", "2 d 1:04:05".
 * @param {number} milliseconds
 */
export function formatCountdown(milliseconds) {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  const days = Math.floor(seconds / 86_400);
  if (days === 0) return clockFace(seconds);
  return `${days} ${language() === "zh" ? "天" : "d"} ${clockFace(seconds % 86_400, true)}`;
}

/**
 * A moment in the viewer's zone: the time of day, with as much of the date as is not today's.
 * @param {string | number | Date} moment
 */
export function formatMoment(moment) {
  const date = new Date(moment);
  if (Number.isNaN(date.getTime())) return ABSENT;
  const isToday = date.toDateString() === new Date().toDateString();
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return formatterFor(Intl.DateTimeFormat, {
    ...(isToday ? { second: "2-digit" } : { year, month: "short", day: "numeric" }),
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  }).format(date);
}

/**
 * When a score was made. Once that is months ago, the year says more than the hour.
 * @param {string} moment
 */
export function formatSubmitted(moment) {
  const isOld = Date.now() - Date.parse(moment) > HALF_A_YEAR;
  return isOld
    ? formatterFor(Intl.DateTimeFormat, { dateStyle: "medium" }).format(new Date(moment))
    : formatMoment(moment);
}

/**
 * Reads a typed number, in full-width digits too.
 * @param {string} text
 * @returns {number | null} null unless it is a plain decimal
 */
export function parseNumber(text) {
  const digits = parseDecimal(text);
  return digits === null ? null : Number(digits);
}

/**
 * Reads a typed number without rounding it.
 * @param {string} text
 * @returns {string | null} the number as JSON writes one
 */
export function parseDecimal(text) {
  const parts = /^(?:(-)|\+)?(?=\.?\d)0*(\d*)(?:\.(\d*))?$/.exec(plainDigits(text));
  if (!parts) return null;
  const [, sign = "", whole, fraction] = parts;
  return `${sign}${whole || 0}${fraction ? `.${fraction}` : ""}`;
}

/**
 * Reads a typed time: seconds, m:ss or h:mm:ss.
 * @param {string} text
 * @returns {number | null} seconds
 */
function parseDuration(text) {
  const clock = /^(\d+(?::[0-5]\d){1,2})(\.\d+)?$/.exec(plainDigits(text));
  if (!clock) return parseNumber(text);
  const whole = clock[1].split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  // Joined as text, since adding the fraction in binary could invent digits.
  return Number(whole + (clock[2] ?? ""));
}

/**
 * Reads the two boxes of a time. Either of them alone may hold all of it, as in 1:35.
 * @param {string} minutes
 * @param {string} seconds
 * @returns {number | null} seconds
 */
export function parseTime(minutes, seconds) {
  if (minutes === "" || parseNumber(minutes) === 0) return parseDuration(seconds);
  if (seconds === "" && /[:：]/.test(minutes)) return parseDuration(minutes);
  const digits = parseDecimal(seconds || "0");
  if (digits === null) return null;
  const padding = Number(digits) < 10 ? "0" : "";
  return parseDuration(`${minutes}:${padding}${digits}`);
}

/**
 * A Chinese keyboard types "。" for the decimal point, which NFKC leaves alone, and many keypads
 * have only a comma. "1,000" may mean a thousand, so it keeps its comma and is refused, unless this
 * device writes its decimals with one. A pasted number may have a true minus sign.
 * @param {string} text
 */
function plainDigits(text) {
  const plain = text.normalize("NFKC").replace("。", ".").replace("−", "-").trim();
  const looksGrouped = /^[-+]?[1-9]\d{0,2},\d{3}$/.test(plain);
  return looksGrouped && !writesDecimalComma() ? plain : plain.replace(",", ".");
}

/**
 * A whole number without the marks between its thousands: "12,000", "12 000", or "12.000" on a device
 * that writes them so. Any other text is left as it is.
 * @param {string} text
 */
function ungrouped(text) {
  const plain = text.normalize("NFKC").trim();
  const mark = /^[-+]?[1-9]\d{0,2}([,. ])\d{3}(?:\1\d{3})*$/.exec(plain)?.[1];
  const isDecimalPoint = mark === "." && !writesDecimalComma();
  return mark && !isDecimalPoint ? plain.replaceAll(mark, "") : text;
}

const writesDecimalComma = () => (0.5).toLocaleString().includes(",");

/**
 * @param {number} seconds whole
 * @param {boolean} [withHours]
 */
function clockFace(seconds, withHours = seconds >= 3600) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const [first, ...rest] = withHours ? [hours, minutes, seconds % 60] : [minutes, seconds % 60];
  return [first, ...rest.map((part) => String(part).padStart(2, "0"))].join(":");
}
