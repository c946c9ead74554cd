/** A number to so many significant digits, with an exponent only where it would be long without one. */
export function short(value: number, digits = 4): string {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size < 1e-3 || size >= 1e7) ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

/** 0 for what is only the rounding of numbers as large as `scale`. */
export const denoised = (value: number, scale: number): number => (Math.abs(value) < 1e-13 * scale ? 0 : value);

export function shortVector(vector: number[], dimensions: number, digits = 4): string {
  const components = vector.slice(0, dimensions).map((component) => short(component, digits));
  return dimensions === 1 ? components.join() : `(${components.join(", ")})`;
}

/** The next of 1, 2, 5, 10, 20 and so on. */
export function roundUp(size: number): number {
  const decade = 10 ** Math.floor(Math.log10(size));
  return decade * ([1, 2, 5].find((factor) => factor * decade >= size) ?? 10);
}

/** A whole number with commas. toLocaleString would hold up the first frame by 40 ms, to load its tables. */
export const counted = (count: number): string => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");

/** Numbers keep every digit. A text that a spreadsheet would take for a formula gets an apostrophe in front. */
export function csv(rows: (string | number)[][]): string {
  const cell = (value: string | number): string => {
    if (typeof value === "number") return Number.isNaN(value) ? "" : String(value);
    const text = /^[=+\-@]/.test(value) ? `'${value}` : value;
    return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return rows.map((row) => row.map(cell).join(",") + "\n").join("");
}

export const axisLetters = (dimensions: number): string[] => ["x", "y", "z"].slice(0, dimensions);
