// Measurements, with their units.
import { formatNumber } from "../lib/format.js";
import { locale, translator } from "../lib/i18n.js";

const t = translator({ milliseconds: { en: "{value} ms", zh: "{value} 毫秒" } });

const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB"];

/** @param {number} bytes */
export function formatBytes(bytes) {
  const power = Math.min(Math.floor(Math.log10(bytes || 1) / 3), BYTE_UNITS.length - 1);
  return `${formatNumber(bytes / 1000 ** power, 1)} ${BYTE_UNITS[power]}`;
}

/** @param {number} share 1 is all */
export function formatShare(share) {
  return share.toLocaleString(locale(), { style: "percent", maximumFractionDigits: 1 });
}

/** @param {number} milliseconds */
export function formatMilliseconds(milliseconds) {
  const digits = { maximumSignificantDigits: milliseconds < 1 ? 2 : 3 };
  return t("milliseconds", { value: milliseconds.toLocaleString(locale(), digits) });
}
