// Events stay stored until the server acknowledges them. Each has its own key, so that no tab overwrites another's,
// and its own id, so that one sent twice is stored once.

const GATHER_MS = 500;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;
const REQUEST_TIMEOUT_MS = 20_000;
// The page that tracked an event has this long to send it before others do.
const ADOPT_AFTER_MS = 2000;
// The server dates an event that is a day old by its receipt, so it could count a second time.
const MAX_AGE_MS = 23 * 60 * 60 * 1000;
const MAX_QUEUED_EVENTS = 1000;
const MAX_QUEUED_BYTES = 1_000_000;
const MAX_EVENT_BYTES = 60_000;
const BATCH_BYTES = 20_000;
// A browser lets requests of 64 KiB in all outlive their page.
const KEEPALIVE_BYTES = 60_000;
const EVENT_KEY = "event ";

/** @typedef {{key: string, page: string, time: number, json: string, bytes: number}} Queued */

const pageId = randomId();
/** @type {Set<string>} */
const keysInFlight = new Set();
let keepaliveBytesInFlight = 0;
let bytesGathered = 0;
let retryDelay = 0;
let flushTimer = 0;

/** @param {{id: string}} event */
function enqueue(event) {
  const json = JSON.stringify(event);
  const bytes = new TextEncoder().encode(json).length + 1;
  if (bytes > MAX_EVENT_BYTES) {
    console.warn(`recs: an event of ${bytes} bytes is too large to send`);
    return;
  }
  const key = EVENT_KEY + event.id;
  save(key, { key, page: pageId, time: Date.now(), json, bytes });
  bytesGathered += bytes;
  if (bytesGathered < BATCH_BYTES) {
    flushIn(GATHER_MS);
  } else if (retryDelay === 0) {
    flush();
  } else {
    bytesGathered = 0;
    trimmedQueue();
  }
}

/** Drops the oldest events past the bounds, and gives the rest, oldest first. */
function trimmedQueue() {
  /** @type {Queued[]} */
  const stored = storedKeys(EVENT_KEY).map(load).filter(Boolean);
  const kept = [];
  let bytes = 0;
  for (const queued of stored.sort((a, b) => b.time - a.time)) {
    bytes += queued.bytes;
    const fits = kept.length < MAX_QUEUED_EVENTS && bytes <= MAX_QUEUED_BYTES;
    if (fits && Date.now() - queued.time < MAX_AGE_MS) {
      kept.push(queued);
    } else {
      discard(queued.key);
    }
  }
  return kept.reverse();
}

/** @param {number} milliseconds ignored if a flush is already due */
function flushIn(milliseconds) {
  flushTimer ||= setTimeout(flush, milliseconds);
}

function flush() {
  clearTimeout(flushTimer);
  flushTimer = 0;
  bytesGathered = 0;
  if (!hasConsent()) {
    return;
  }
  const unsent = trimmedQueue().filter((queued) => !keysInFlight.has(queued.key));
  const due = unsent.filter((queued) => queued.page === pageId || Math.abs(Date.now() - queued.time) >= ADOPT_AFTER_MS);
  if (due.length < unsent.length) {
    flushIn(ADOPT_AFTER_MS);
  }
  if (due.length > 0) {
    sendAll(due);
  }
}

/** @param {Queued[]} events */
async function sendAll(events) {
  const acknowledged = await Promise.all(batchesOf(events).map(send));
  if (acknowledged.every(Boolean)) {
    retryDelay = 0;
    return;
  }
  retryDelay = Math.min(retryDelay * 2 || FIRST_RETRY_MS, LONGEST_RETRY_MS);
  flushIn(retryDelay);
}

/** @param {Queued[]} events */
function batchesOf(events) {
  /** @type {{events: Queued[], bytes: number}[]} */
  const batches = [];
  for (const queued of events) {
    const last = batches.at(-1);
    if (last && last.bytes + queued.bytes <= BATCH_BYTES) {
      last.events.push(queued);
      last.bytes += queued.bytes;
    } else {
      batches.push({ events: [queued], bytes: queued.bytes });
    }
  }
  return batches;
}

/**
 * @param {{events: Queued[], bytes: number}} batch
 * @returns {Promise<boolean>} whether the server has had its last word on the batch
 */
async function send({ events, bytes }) {
  const keepalive = keepaliveBytesInFlight + bytes <= KEEPALIVE_BYTES;
  const reserved = keepalive ? bytes : 0;
  keepaliveBytesInFlight += reserved;
  for (const { key } of events) {
    keysInFlight.add(key);
  }

  const acknowledged = await post(events.map((queued) => queued.json).join("\n"), keepalive);

  keepaliveBytesInFlight -= reserved;
  for (const { key } of events) {
    keysInFlight.delete(key);
    if (acknowledged) {
      discard(key);
    }
  }
  return acknowledged;
}

/**
 * @param {string} body
 * @param {boolean} keepalive
 */
async function post(body, keepalive) {
  try {
    const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    const reply = await fetch(address("v1/events", signatureParameters()), { method: "POST", body, keepalive, signal });
    // The browser counts a request against its keepalive allowance until the reply has been read.
    const text = await reply.text();
    if (!reply.ok) {
      console.warn(`recs: events were refused: ${text}`);
    }
    const isBadBatch = reply.status === 400 || reply.status === 413;
    return reply.ok || isBadBatch;
  } catch {
    return false;
  }
}
