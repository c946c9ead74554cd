import Papa from "papaparse";
import { spellingsOf, superscript, unitOf, type Dimension } from "./units";
import { locale } from "./words/language";

export { hasUnits, per, times, unitOf, useUnits, withUnit, type Dimension } from "./units";

const whole = new Intl.NumberFormat(locale, { maximumFractionDigits: 0, numberingSystem: "latn" });
const hasDecimalComma = new Intl.NumberFormat(locale, { numberingSystem: "latn" }).format(0.5).includes(",");

/** What parts the numbers of a vector or of a row. */
export const separator = hasDecimalComma ? ";" : ",";

/** A number as JavaScript writes it, with the user's decimal mark. */
export const marked = (plain: string): string => (hasDecimalComma ? plain.replace(".", ",") : plain);

/** A number to so many significant digits, with an exponent only where it would be long without one. */
export function short(value: number, digits = 4): string {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  const isLong = size !== 0 && (size < 1e-3 || size >= 1e7);
  return marked(isLong ? rounded.toExponential().replace("e+", "e") : String(rounded));
}

/** Sets the thousands of 10 000 and more apart with a thin space, which no country takes for a decimal mark. */
export const grouped = (text: string): string =>
  text.replace(/^-?\d{5,}/, (digits) => digits.replace(/\B(?=(\d{3})+$)/g, "\u202f"));

/** A number as a book prints it: 1234 keeps its last digit, and an exponent is a power of ten. */
export function figure(value: number, digits = 3): string {
  const wholeDigits = Math.abs(value) < 1e7 ? Math.ceil(Math.log10(Math.abs(value))) : 0;
  const text = grouped(short(value, Math.max(digits, wholeDigits)));
  return text.replace(/e(-?\d+)$/, (_, power: string) => `×10${superscript(Number(power))}`);
}

const withSuffix = (text: string, dimension: Dimension): string => `${text} ${unitOf(dimension)}`.trimEnd();

/** Such as "1.25 m/s", in the scene's units. */
export const quantity = (value: number, dimension: Dimension, digits = 3): string =>
  withSuffix(figure(value, digits), dimension);

export const degrees = (radians: number, decimals = 1): string =>
  `${marked(String(Number(((radians * 180) / Math.PI).toFixed(decimals))))}°`;

/** 0 for what is only the rounding of numbers as large as `scale`. */
export const denoised = (value: number, scale: number): number => (Math.abs(value) < 1e-13 * scale ? 0 : value);

function bracketed(components: string[]): string {
  return components.length === 1 ? components.join() : `(${components.join(`${separator} `)})`;
}

export const shortVector = (vector: number[], dimensions: number, digits = 4): string =>
  bracketed(vector.slice(0, dimensions).map((component) => short(component, digits)));

/** Such as "(1.5, -2) m/s". */
export const vectorQuantity = (vector: number[], dimensions: number, dimension: Dimension, digits = 3): string =>
  withSuffix(bracketed(vector.slice(0, dimensions).map((component) => figure(component, digits))), dimension);

function readDecimal(text: string): number {
  // Where the comma is decimal, 1.500 may be meant as a thousand and a half; elsewhere 1,500 may.
  const isAmbiguous = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/.test(text) && text.includes(",") !== hasDecimalComma;
  return !isAmbiguous && /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text.replace(",", ".")) : NaN;
}

/** What was typed, such as 0,5, 1/3, 2e-4 or "1.5 m/s". Null if it is no number, is ambiguous, or has another unit. */
export function readNumber(typed: string, dimension: Dimension = "number"): number | null {
  const plain = typed
    .replace(/\s*[×x*·]\s*10(?:\^|([⁻⁰¹²³⁴-⁹]+))/, (_, power: string = "") => `e${power.normalize("NFKC")}`)
    .replace(/(?<=\d)\s(?=\d{3}(?!\d))/g, "")
    .replaceAll("−", "-");
  const [, number = "", unit = ""] = /^((?:[\d.,+\-\s]|e(?=[+-]?\d)|\/(?=\s*[+-]?[\d.,]))*)(.*)$/is.exec(plain) ?? [];
  const bare = (text: string): string => text.normalize("NFKC").replace(/[\s·*^]/g, "");
  if (unit && !spellingsOf(dimension).map(bare).includes(bare(unit))) return null;
  const [above = NaN, below = 1, ...rest] = number.split("/").map((part) => readDecimal(part.trim()));
  return rest.length === 0 && Number.isFinite(above / below) ? above / below : null;
}

/** The next of 1, 2, 5, 10, 20 and so on. */
export function roundUp(size: number): number {
  const decade = 10 ** Math.floor(Math.log10(size));
  return decade * ([1, 2, 5].find((factor) => factor * decade >= size) ?? 10);
}

/** A whole number, with its thousands set apart. */
export const counted = (count: number): string => whole.format(count);

/**
 * A table as the user's spreadsheet reads it: decimal commas go with semicolons. Numbers keep every digit.
 * A text that would be taken for a formula gets an apostrophe in front.
 */
export function csv(rows: (string | number)[][]): string {
  // Papa's own guard against formulas would spoil negative numbers with commas, which it must be given as texts.
  const cell = (value: string | number): string => {
    if (typeof value === "string") return value.replace(/^[=+\-@\t\r]/, "'$&");
    return Number.isNaN(value) ? "" : marked(String(value));
  };
  const cells = rows.map((row) => row.map(cell));
  const text = `${Papa.unparse(cells, { delimiter: separator, newline: "\n" })}\n`;
  // Without a byte order mark, Excel garbles the likes of m/s².
  return /[^\0-~]/.test(text) ? Papa.BYTE_ORDER_MARK + text : text;
}

export const axisLetters = (dimensions: number): string[] => ["x", "y", "z"].slice(0, dimensions);
