// Reads measured data as Tracker, Logger Pro and spreadsheets save it.

import Papa from "papaparse";
import { say } from "../words";
import { factorBetween, readUnit } from "./conversion";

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
  /** Those that stood after a number in its cell. */
  units: string[];
}

/** Rows of numbers, under the rows of text that head them. */
interface Block {
  heading: Row[];
  rows: Row[];
}

const mostRuns = 20;

const withPoint = /^[-+]?((\d+|[1-9]\d{0,2}([, '’]\d{3})+)(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const withComma = /^[-+]?((\d+|[1-9]\d{0,2}([. '’]\d{3})+)(,\d*)?|,\d+)(e[-+]?\d+)?$/i;

const isNumeral = (cell: string): boolean => withPoint.test(cell) || withComma.test(cell);
const filled = ({ cells }: Row): string[] => cells.filter((cell) => cell !== "");

function isData(row: Row): boolean {
  const numerals = row.cells.filter(isNumeral).length;
  return numerals > 1 || (numerals === 1 && filled(row).length === 1);
}

/** A spreadsheet may be set to write "0.5 s". */
function withoutUnit(cell: string): [rest: string, unit: string] {
  const [, numeral = "", unit = ""] = /^(.*?\d) ?([^\d\s.,eE].{0,11})$/.exec(cell) ?? [];
  return isNumeral(numeral) && readUnit(unit) ? [numeral, unit] : [cell, ""];
}

function split(text: string, delimiter: string): Row[] {
  const spaced = delimiter === " " ? text.replace(/^ +| +(?= )/gm, "") : text;
  let line = 1;
  return Papa.parse<string[]>(spaced, { delimiter, newline: "\n" }).data.map((cells) => {
    const parts = cells.map((cell) => withoutUnit(cell.trim().replace(/\s/g, " ").replaceAll("−", "-")));
    const row = { line, cells: parts.map(([rest]) => rest), units: parts.map(([, unit]) => unit) };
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
    const headingLength = text.findLastIndex((row) => filled(row).length > 1 && !row.cells.some(isNumeral)) + 1;
    const isHeaded = headingLength > 0;
    if (block && isHeaded && block.rows.length < 2) blocks.pop();
    if (!block || (isHeaded && (block.rows.length < 2 || lead(row) <= lead(block.rows.at(-1))))) {
      const heading = text.splice(0, headingLength || text.length);
      blocks.push({ heading, rows: [...text, row] });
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
  const hasUnits =
    last && (rows.at(-2)?.cells.length ?? 0) > 1 && areUnits(filled(last).filter((cell) => cell !== "-"));
  const units = hasUnits ? (rows.pop()?.cells ?? []) : [];
  const [names, tracks] = [rows.pop(), rows.pop()?.cells ?? []];
  if (!names || filled(names).length < 2) return { names: [], units: [] };
  const trackOf = (column: number): string | undefined =>
    tracks[0] === "" ? tracks.slice(0, column + 1).findLast((cell) => cell !== "") : undefined;
  return {
    names: names.cells.map((name, column) => (trackOf(column) && name ? `${trackOf(column)}: ${name}` : name)),
    units: units.map((unit) => (unit === "-" ? "" : bare(unit))),
  };
}

/** With commas for both, 0,5 falls into two cells, and every later number into the wrong column. */
function refuseSplitNumbers(block: Block): void {
  const [{ rows }, { names }] = [block, headingsOf(block)];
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

/** A block's columns of numbers. The lines of the cells that are neither empty nor numbers are added to `skipped`. */
function columnsOf(block: Block, read: (cell: string) => number, skipped: Set<number>): Column[] {
  const { names, units } = headingsOf(block);
  const width = block.rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  return Array.from({ length: width }).flatMap((_, column) => {
    const [name, named] = nameAndUnit(names[column] || say("Column {number}", { number: column + 1 }));
    const unit = units[column] || named || (block.rows.find((row) => row.units[column])?.units[column] ?? "");
    const values = block.rows.map((row) => {
      const value = read(row.cells[column] ?? "") * (factorBetween(row.units[column] || unit, unit) ?? NaN);
      return Number.isFinite(value) ? value : null;
    });
    if (values.filter((value) => value !== null).length < 2) return [];
    block.rows.forEach(({ line, cells }, row) => cells[column] && values[row] === null && skipped.add(line));
    return [{ name, unit, values }];
  });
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
  if (blocks.length > mostRuns) throw new Error(say("A file may hold at most {count} runs.", { count: mostRuns }));
  const skipped = new Set<number>();
  let rowsAbove = 0;
  const columns = blocks.flatMap((block, index) => {
    if (delimiter === ",") refuseSplitNumbers(block);
    const [run, above] = [blocks.length > 1 ? `${index + 1}: ` : "", Array<null>(rowsAbove).fill(null)];
    rowsAbove += block.rows.length;
    return columnsOf(block, read, skipped).map(({ name, unit, values }) => ({
      name: run + name,
      unit,
      values: [...above, ...values],
    }));
  });
  if (columns.length < 2) {
    throw new Error(
      say("There are no two columns of numbers here. The data need a column of times, and one of values."),
    );
  }
  return { columns, skippedLines: [...skipped].sort((a, b) => a - b) };
}
