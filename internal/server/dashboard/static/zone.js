// The time zone in which the view's days are counted.

export function ownZone() {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** The link's zone, so that its dates mean the same to every reader, or else the reader's own. */
export function timeZone() {
  return new URLSearchParams(location.search).get("tz") ?? ownZone();
}

/**
 * The date in a zone, as YYYY-MM-DD. It throws if there is no such zone.
 * @param {number} milliseconds
 */
export function dayAt(milliseconds, zone = timeZone()) {
  // Swedish dates are written YYYY-MM-DD.
  return new Date(milliseconds).toLocaleDateString("sv", { timeZone: zone });
}

export function isZoneKnown() {
  try {
    dayAt(0);
    return true;
  } catch {
    return false;
  }
}

/** @param {number} milliseconds */
export function isMidnight(milliseconds, zone = timeZone()) {
  return new Date(milliseconds).toLocaleTimeString("sv", { timeZone: zone }) === "00:00:00";
}
