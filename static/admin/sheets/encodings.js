// The code pages in which spreadsheets save CSV, and the one that the organiser's is likely to use.
import { translator } from "../../lib/i18n.js";

const NAMES = {
  gbk: { en: "Simplified Chinese", zh: "简体中文" },
  big5: { en: "Traditional Chinese", zh: "繁体中文" },
  shift_jis: { en: "Japanese", zh: "日文" },
  "euc-kr": { en: "Korean", zh: "韩文" },
  "windows-1252": { en: "Western European", zh: "西欧" },
  "windows-1250": { en: "Central European", zh: "中欧" },
  "windows-1251": { en: "Cyrillic", zh: "西里尔文" },
  "windows-1253": { en: "Greek", zh: "希腊文" },
  "windows-1254": { en: "Turkish", zh: "土耳其文" },
  "windows-1255": { en: "Hebrew", zh: "希伯来文" },
  "windows-1256": { en: "Arabic", zh: "阿拉伯文" },
  "windows-1257": { en: "Baltic", zh: "波罗的海语言" },
  "windows-1258": { en: "Vietnamese", zh: "越南文" },
  "windows-874": { en: "Thai", zh: "泰文" },
  "utf-16le": { en: "Unicode text", zh: "Unicode 文本" },
  macintosh: { en: "Western, from a Mac", zh: "西欧（Mac）" },
};

const nameOf = translator(NAMES);

/** WHATWG labels. */
export const ENCODINGS = Object.keys(NAMES);

/** @type {Record<string, string>} */
const BY_SCRIPT = {
  Hans: "gbk",
  Hant: "big5",
  Jpan: "shift_jis",
  Kore: "euc-kr",
  Cyrl: "windows-1251",
  Grek: "windows-1253",
  Hebr: "windows-1255",
  Arab: "windows-1256",
  Thai: "windows-874",
};

/** Languages in the Latin script that Windows-1252 cannot write. */
const LATIN = {
  "windows-1250": ["bs", "cs", "hr", "hu", "pl", "ro", "sk", "sl", "sq", "sr"],
  "windows-1254": ["az", "tr", "uz"],
  "windows-1257": ["et", "lt", "lv"],
  "windows-1258": ["vi"],
};

/** The code page of the browser's language, which need not be one of the page's two. */
export function likelyEncoding() {
  const { language, script = "" } = new Intl.Locale(navigator.language).maximize();
  const [latin] = Object.entries(LATIN).find(([, all]) => all.includes(language)) ?? [];
  return BY_SCRIPT[script] ?? latin ?? "windows-1252";
}

/** @param {string} label */
export function describeEncoding(label) {
  if (!ENCODINGS.includes(label)) return label;
  return `${nameOf(/** @type {keyof typeof NAMES} */ (label))} (${label})`;
}
