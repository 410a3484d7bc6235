// Numbers, times and words as text, in the reader's locale.

/** Stands for a value that is not known. */
export const MISSING = "–";

const UNITS = [
  { name: "days", seconds: 86400 },
  { name: "h", seconds: 3600 },
  { name: "min", seconds: 60 },
];

/** @param {number | null | undefined} value */
export function number(value) {
  if (value == null) {
    return MISSING;
  }
  return value.toLocaleString();
}

/** @param {number | null | undefined} share */
export function percent(share) {
  if (share == null) {
    return MISSING;
  }
  return share.toLocaleString(undefined, { style: "percent", minimumFractionDigits: 1 });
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

/** @param {{since: string, until: string}} bounds */
export function period({ since, until }) {
  const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  return format.formatRange(new Date(since), new Date(until));
}

/** @param {string} word */
export function capitalise(word) {
  return word[0].toUpperCase() + word.slice(1);
}
