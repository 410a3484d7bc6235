// Saves a panel as a CSV file that a spreadsheet opens rightly.
import { h } from "./dom.js";

/**
 * A number stays one in the spreadsheet, and so does a time. A string stays text.
 * @typedef {string | number | {time: string} | null | undefined} Cell
 */

/**
 * rows begin with the headings. note is shown once the file is saved.
 * @typedef {{rows: Cell[][], note?: string}} Sheet
 */

// Without it Excel reads the file in the computer's own code page.
const BYTE_ORDER_MARK = "\uFEFF";
// Where decimals are written with a comma, Excel expects semicolons between cells.
const DECIMAL_MARK = (0.5).toLocaleString().includes(",") ? "," : ".";
const SEPARATOR = DECIMAL_MARK === "," ? ";" : ",";

const FORMULA = /^\s*[=+\-@]|^[\t\r\n]/;
// Excel would make a number or a date of 00017, 12-5 or 1E3.
const NUMBER_LIKE = /^\d[\d .,:/eE-]*$/;
const SHORT_INTEGER = /^(0|[1-9]\d{0,10})$/;
const URL_LIFE_MS = 60_000;

/**
 * Resolves to what the reader should know about the file, which may be nothing.
 * @param {string} title
 * @param {() => Promise<Sheet>} makeSheet
 */
export async function download(title, makeSheet) {
  const sheet = await makeSheet();
  save(title, sheet.rows.map(line).join(""));
  return sheet.note ?? "";
}

/** @param {Cell[]} cells */
function line(cells) {
  return `${cells.map(spell).join(SEPARATOR)}\r\n`;
}

/** @param {Cell} cell */
function spell(cell) {
  if (cell == null) {
    return "";
  }
  if (typeof cell === "number") {
    return Number.isFinite(cell) ? String(cell).replace(".", DECIMAL_MARK) : "";
  }
  if (typeof cell === "object") {
    return cell.time;
  }
  const text = keptAsText(cell);
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {string} text */
function keptAsText(text) {
  if (FORMULA.test(text)) {
    return `'${text}`;
  }
  if (NUMBER_LIKE.test(text) && !SHORT_INTEGER.test(text)) {
    return `="${text}"`;
  }
  return text;
}

/**
 * @param {string} title
 * @param {string} text
 */
function save(title, text) {
  const href = URL.createObjectURL(new Blob([BYTE_ORDER_MARK, text], { type: "text/csv;charset=utf-8" }));
  h("a", { href, download: `${title || "recs"}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
}
