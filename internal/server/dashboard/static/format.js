// Numbers, times and words as text, in the reader's locale.
import { isMidnight, timeZone } from "./zone.js";

/** Stands for a value that is not known. */
export const MISSING = "–";

const CURRENCY_CODE = /^[A-Z]{3}$/i;

const UNITS = [
  { name: "days", seconds: 86400 },
  { name: "h", seconds: 3600 },
  { name: "min", seconds: 60 },
];

/** @param {number | null | undefined} value */
export function number(value) {
  if (value == null || !Number.isFinite(value)) {
    return MISSING;
  }
  return value.toLocaleString();
}

/** @param {number | null | undefined} share */
export function percent(share) {
  if (share == null || !Number.isFinite(share)) {
    return MISSING;
  }
  return (perThousand(share) / 1000).toLocaleString(undefined, { style: "percent", minimumFractionDigits: 1 });
}

/**
 * A share as exactly as percent shows it: 0.12345 is 123.
 * @param {number} share
 */
export function perThousand(share) {
  return Math.round(share * 1000);
}

/**
 * @param {number | null | undefined} amount
 * @param {string} currency which may be empty, or any text that an export had
 */
export function money(amount, currency) {
  if (amount == null) {
    return MISSING;
  }
  if (CURRENCY_CODE.test(currency)) {
    return amount.toLocaleString(undefined, { style: "currency", currency });
  }
  const digits = amount.toLocaleString(undefined, { minimumFractionDigits: 2, maximumFractionDigits: 2 });
  return `${digits} ${currency}`.trim();
}

/**
 * A share as a number for a spreadsheet: 0.12345 is 12.35.
 * @param {number} share
 */
export function perHundred(share) {
  return Math.round(share * 10_000) / 100;
}

/**
 * Uses the largest unit of which there are at least two.
 * @param {number} seconds
 */
export function duration(seconds) {
  for (const unit of UNITS) {
    if (seconds >= 2 * unit.seconds) {
      return `${Math.round(seconds / unit.seconds)} ${unit.name}`;
    }
  }
  return `${Math.round(seconds)} s`;
}

/**
 * A period in the view's time zone. Whole days are named by the first and the last of them.
 * @param {{since: string, until: string}} bounds
 */
export function period({ since, until }) {
  const start = Date.parse(since);
  const end = Date.parse(until);
  if (start < end && isMidnight(start) && isMidnight(end)) {
    const days = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: timeZone() });
    return days.formatRange(start, end - 1);
  }
  const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short", timeZone: timeZone() });
  return format.formatRange(start, end);
}

/**
 * How much a figure grew or shrank, without its sign. Past tenfold, per cent would only tell how small it was before.
 * @param {number} now
 * @param {number} before which is above 0
 */
export function growth(now, before) {
  if (now > 10 * before) {
    return "over tenfold";
  }
  return percent(Math.abs(now / before - 1));
}

/** @param {string} word */
export function capitalise(word) {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
