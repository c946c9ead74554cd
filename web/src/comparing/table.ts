// Reads measured data as Tracker, Logger Pro and spreadsheets save it.

import Papa from "papaparse";
import { say } from "../words";
import { readUnit } from "./conversion";

export interface Column {
  name: string;
  /** As the file spells it, or empty. */
  unit: string;
  /** One for each row of the table; null where there is none. */
  values: (number | null)[];
}

export interface Table {
  columns: Column[];
  /** The lines that had something else in the place of a number. */
  skippedLines: number[];
}

interface Row {
  line: number;
  cells: string[];
}

/** Rows of numbers, under the rows of text that head them. */
interface Block {
  heading: Row[];
  rows: Row[];
}

const withPoint = /^[-+]?((\d+|[1-9]\d{0,2}([, '’]\d{3})+)(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const withComma = /^[-+]?((\d+|[1-9]\d{0,2}([. '’]\d{3})+)(,\d*)?|,\d+)(e[-+]?\d+)?$/i;

const isNumeral = (cell: string): boolean => withPoint.test(cell) || withComma.test(cell);
const filled = ({ cells }: Row): string[] => cells.filter((cell) => cell !== "");

function isData(row: Row): boolean {
  const numerals = row.cells.filter(isNumeral).length;
  return numerals > 1 || (numerals === 1 && filled(row).length === 1);
}

function split(text: string, delimiter: string): Row[] {
  const spaced = delimiter === " " ? text.replace(/^ +| +(?= )/gm, "") : text;
  let line = 1;
  return Papa.parse<string[]>(spaced, { delimiter, newline: "\n" }).data.map((cells) => {
    const row = { line, cells: cells.map((cell) => cell.trim().replace(/\s/g, " ").replaceAll("−", "-")) };
    line += cells.join().split("\n").length;
    return row;
  });
}

/** The one that leaves the most rows of numbers. A comma may be a decimal mark, so it comes after tab and semicolon. */
function delimiterOf(text: string): string {
  const sample = text.slice(0, 50_000);
  const score = (delimiter: string): number =>
    split(sample, delimiter).filter(({ cells }) => cells.filter(isNumeral).length > 1).length;
  const scores = ["\t", ";", "|", ",", " "].map((delimiter) => ({ delimiter, rows: score(delimiter) }));
  const most = Math.max(...scores.map(({ rows }) => rows));
  return scores.find(({ rows }) => rows >= most / 2)?.delimiter ?? ",";
}

/** The whole file has one decimal mark. Only a cell such as 0,5 tells which; 1,500 does not. */
function readerFor(rows: Row[], delimiter: string): (cell: string) => number {
  const find = (test: (cell: string) => boolean): { line: number; cell: string } | undefined => {
    const row = rows.find(({ cells }) => cells.some(test));
    return row && { line: row.line, cell: row.cells.find(test) ?? "" };
  };
  const point = find((cell) => withPoint.test(cell) && !withComma.test(cell));
  const comma = find((cell) => withComma.test(cell) && !withPoint.test(cell));
  if (point && comma) {
    const holes = { point: point.cell, first: point.line, comma: comma.cell, second: comma.line };
    throw new Error(say("Line {first} has {point} and line {second} has {comma}. Use one decimal mark.", holes));
  }
  const unclear = point || comma ? undefined : find((cell) => isNumeral(cell) && cell.includes(","));
  if (unclear && delimiter !== ";") {
    throw new Error(
      say(
        "In line {line}, the comma in {cell} may mark decimals or thousands. Save the numbers with a decimal point.",
        unclear,
      ),
    );
  }
  return comma || unclear
    ? (cell) => (withComma.test(cell) ? Number(cell.replace(/[. '’]/g, "").replace(",", ".")) : NaN)
    : (cell) => (withPoint.test(cell) ? Number(cell.replace(/[, '’]/g, "")) : NaN);
}

/** Logger Pro writes one run below another. Text begins a new one if the numbers start afresh after it. */
function blocksOf(rows: Row[], read: (cell: string) => number): Block[] {
  const blocks: Block[] = [];
  const lead = (row?: Row): number => read(row?.cells.find(isNumeral) ?? "");
  let text: Row[] = [];
  for (const row of rows) {
    if (!isData(row)) {
      text.push(row);
      continue;
    }
    const block = blocks.at(-1);
    const isHeaded = text.some((row) => filled(row).length > 1 && !row.cells.some(isNumeral));
    if (block && isHeaded && block.rows.length < 2) blocks.pop();
    if (!block || (isHeaded && (block.rows.length < 2 || lead(row) <= lead(block.rows.at(-1))))) {
      blocks.push({ heading: text, rows: [row] });
    } else {
      block.rows.push(...text, row);
    }
    text = [];
  }
  blocks.at(-1)?.rows.push(...text);
  return blocks;
}

const bare = (unit: string): string => unit.replace(/^[([](.*)[)\]]$/, "$1").trim();

/** "x (m)", "x [m]", "x / m" and "x in m". Tracker spells a subscript as v_{x}. */
function nameAndUnit(heading: string): [name: string, unit: string] {
  const text = heading.replace(/_\{(.*?)\}/g, "$1");
  const [, name, unit] = /^(.+?) ?[([]([^()[\]]*)[)\]]$/.exec(text) ?? [];
  if (name && unit) return [name, unit.trim()];
  const [, before, after] = /^(.+?)(?: ?\/ ?| in | en |, |_)(.+)$/.exec(text) ?? [];
  return before && after && readUnit(bare(after)) ? [before, bare(after)] : [text, ""];
}

/** The names are in the last row of the heading, or above a row of units. Above them Tracker names each track once. */
function headingsOf({ heading }: Block): { names: string[]; units: string[] } {
  const rows = heading.filter((row) => filled(row).length > 0);
  const last = rows.at(-1);
  const areUnits = (cells: string[]): boolean => 2 * cells.filter((cell) => readUnit(bare(cell))).length > cells.length;
  const hasUnits = last && (rows.at(-2)?.cells.length ?? 0) > 1 && areUnits(filled(last));
  const units = hasUnits ? (rows.pop()?.cells ?? []) : [];
  const [names, tracks] = [rows.pop(), rows.pop()?.cells ?? []];
  if (!names || filled(names).length < 2) return { names: [], units: [] };
  const trackOf = (column: number): string | undefined =>
    tracks[0] === "" ? tracks.slice(0, column + 1).findLast((cell) => cell !== "") : undefined;
  return {
    names: names.cells.map((name, column) => (trackOf(column) && name ? `${trackOf(column)}: ${name}` : name)),
    units: units.map(bare),
  };
}

/** With commas for both, 0,5 falls into two cells, and every later number into the wrong column. */
function refuseSplitNumbers({ rows }: Block, names: string[]): void {
  const width = names.findLastIndex((name) => name !== "") + 1;
  const wide = width > 0 && rows.find(({ cells }) => cells.length > names.length && cells.slice(width).some(isNumeral));
  if (!wide) return;
  throw new Error(
    say(
      "Line {line} has more numbers than there are headings. Save the file with tabs or semicolons between the columns.",
      { line: wide.line },
    ),
  );
}

/** Throws an Error that says what is wrong, and what to do. */
export function readTable(source: string): Table {
  if (/^(PK.{2}|\s*<)|\0/s.test(source)) {
    throw new Error(say("This is a program's own file. In that program, export the data as CSV or text."));
  }
  const text = source.replace(/\r\n?/g, "\n");
  const delimiter = delimiterOf(text);
  const all = split(text, delimiter).filter((row) => filled(row).length > 0);
  const read = readerFor(all.filter(isData), delimiter);
  const blocks = blocksOf(all, read);
  const table: Table = { columns: [], skippedLines: [] };
  const skipped = new Set<number>();
  blocks.forEach((block, index) => {
    const { names, units } = headingsOf(block);
    if (delimiter === ",") refuseSplitNumbers(block, names);
    const above = blocks.slice(0, index).flatMap(({ rows }) => rows.map(() => null));
    const width = block.rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
    for (let column = 0; column < width; column++) {
      const cells = block.rows.map(({ cells }) => cells[column] ?? "");
      const values = cells.map(read).map((value) => (Number.isFinite(value) ? value : null));
      if (values.filter((value) => value !== null).length < 2) continue;
      block.rows.forEach(({ line }, row) => cells[row] && values[row] === null && skipped.add(line));
      const [name, unit] = nameAndUnit(names[column] || say("Column {number}", { number: column + 1 }));
      const run = blocks.length > 1 ? `${index + 1}: ` : "";
      table.columns.push({ name: run + name, unit: units[column] || unit, values: [...above, ...values] });
    }
  });
  if (table.columns.length < 2) {
    throw new Error(
      say("There are no two columns of numbers here. The data need a column of times, and one of values."),
    );
  }
  return { ...table, skippedLines: [...skipped].sort((a, b) => a - b) };
}
