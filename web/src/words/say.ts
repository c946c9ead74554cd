import Papa from "papaparse";
import { language, type Language } from "./language";
import table from "./table.csv?raw";

const rows = language === "en" ? [] : Papa.parse<Record<Language, string>>(table, { header: true }).data;
const translations = new Map(rows.map((row) => [row.en, row[language]]));

/** For a text that is not the page's own, such as a scene's title. One that the table lacks stays as it is. */
export const translated = (text: string): string => translations.get(text) || text;

/** A text of the page in the user's language, with each {hole} filled. `english` must be a literal: a test finds it. */
export function say(english: string, holes: Record<string, string | number> = {}): string {
  return translated(english).replace(/\{(\w+)\}/g, (hole, name: string) => String(holes[name] ?? hole));
}
