// What the script keeps in the browser, and whose it is.

const ID_BYTES = 12;
const VISIT_IDLE_MS = 30 * 60 * 1000;

const tag = /** @type {HTMLScriptElement} */ (document.currentScript);
const asksForConsent = tag.dataset.consent !== undefined;
// Two shops on one site keep apart.
const keyPrefix = `recs ${new URL(".", tag.src)} `;

/**
 * What the browser refused to store, which lasts for this page.
 * @type {Map<string, string>}
 */
const unstored = new Map();
let consentRefused = false;

function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(ID_BYTES));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {string} key
 * @returns {any} null if nothing is stored
 */
function load(key) {
  try {
    return JSON.parse(unstored.get(key) ?? localStorage.getItem(keyPrefix + key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
function save(key, value) {
  const text = JSON.stringify(value);
  try {
    localStorage.setItem(keyPrefix + key, text);
    unstored.delete(key);
  } catch {
    unstored.set(key, text);
  }
}

/** @param {string} key */
function discard(key) {
  unstored.delete(key);
  try {
    localStorage.removeItem(keyPrefix + key);
  } catch {
    // A browser that refuses storage holds nothing.
  }
}

/** @param {string} start */
function storedKeys(start) {
  const keys = [...unstored.keys()];
  try {
    const own = Object.keys(localStorage).filter((key) => key.startsWith(keyPrefix));
    keys.push(...own.map((key) => key.slice(keyPrefix.length)));
  } catch {
    // A browser that refuses storage holds nothing.
  }
  return keys.filter((key) => key.startsWith(start));
}

/** Consent is read anew each time, since another tab may have withdrawn it. */
function hasConsent() {
  return asksForConsent ? load("consent") === true : !consentRefused;
}

/** The browser's lasting id. Call it only with consent. */
function visitorId() {
  const id = load("visitor") ?? randomId();
  save("visitor", id);
  return id;
}

/** The id of the visit that all tabs share, which each call prolongs. Call it only with consent. */
function visitId() {
  const last = load("visit");
  const goesOn = last !== null && Date.now() - last.time < VISIT_IDLE_MS;
  const id = goesOn ? last.id : randomId();
  save("visit", { id, time: Date.now() });
  return id;
}

/**
 * @param {string} path
 * @param {URLSearchParams} parameters
 */
function address(path, parameters) {
  const query = new URLSearchParams(parameters);
  if (tag.dataset.key) {
    query.append("key", tag.dataset.key);
  }
  return new URL(`${path}?${query}`, tag.src);
}

function signatureParameters() {
  const { expires, signature } = tag.dataset;
  return new URLSearchParams(expires && signature ? { expires, signature } : {});
}
