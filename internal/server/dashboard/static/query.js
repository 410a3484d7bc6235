// Query strings, for the page's own address and for the API's.

/**
 * Parameters by name. A list repeats its parameter; null and undefined leave it out.
 * @typedef {Record<string, string | number | boolean | string[] | undefined | null>} Query
 */

/**
 * A query string, with its question mark.
 * @param {Query} query
 * @param {string} [base] a query string, whose other parameters are kept
 */
export function queryString(query, base = "") {
  const parameters = new URLSearchParams(base);
  for (const [name, values] of Object.entries(query)) {
    parameters.delete(name);
    if (values == null) {
      continue;
    }
    for (const value of [values].flat()) {
      parameters.append(name, String(value));
    }
  }
  return `?${parameters}`;
}
