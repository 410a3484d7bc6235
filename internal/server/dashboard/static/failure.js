// What went wrong with a request, in a merchandiser's words.

export const TOO_SLOW = "This took too long. Try again, or choose fewer days.";
export const UNREACHABLE = "recs does not answer. Check your connection, and that `recs serve` is running.";
export const DATA_UNAVAILABLE = "The shop's data cannot be read just now. Try again in a moment.";

/** Its message is fit to show. */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {{status?: number, detail?: string}} [reply] detail is the server's own words, for whoever runs it
   */
  constructor(message, { status, detail } = {}) {
    super(message);
    this.status = status;
    this.detail = detail;
  }
}

/**
 * @param {number} status
 * @param {string} [detail] which a proxy's reply lacks
 */
export function failureOf(status, detail) {
  if (!detail) {
    return new Failure(UNREACHABLE, { status, detail: `The answer had the status ${status}.` });
  }
  if (status < 500) {
    return new Failure(asSentence(detail.replace(/^bad request: /, "")), { status });
  }
  if (detail.includes("deadline exceeded")) {
    return new Failure(TOO_SLOW, { status, detail });
  }
  return new Failure(DATA_UNAVAILABLE, { status, detail });
}

/** @param {string} text */
function asSentence(text) {
  const stop = /[.?!]$/.test(text) ? "" : ".";
  return text.charAt(0).toUpperCase() + text.slice(1) + stop;
}
