import Papa from "papaparse";
import { marked } from "../format";
import { language, type Language } from "./language";
import table from "./table.csv?raw";

/** Of the page, of a built-in scene, or a thing's name. */
type Kind = "page" | "scene" | "name";

const rows = language === "en" ? [] : Papa.parse<Record<Language | "kind", string>>(table, { header: true }).data;
const translations = new Map(rows.map((row) => [`${row.kind} ${row.en}`, row[language]]));

/** A text that the table lacks, such as the title of a user's scene, stays as it is. */
export const translated = (text: string, kind: Kind = "scene"): string => translations.get(`${kind} ${text}`) || text;

type Hole<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Hole<Rest> : never;
type Fillings<Text> = [Hole<Text>] extends [never] ? [] : [Record<Hole<Text>, string | number>];

/** A text of the page in the user's language, with each {hole} filled. `english` must be a literal: a test finds it. */
export function say<Text extends string>(english: Text, ...fillings: Fillings<Text>): string;
export function say(english: string, fillings: Record<string, string | number> = {}): string {
  return translated(english, "page").replace(/\{(\w+)\}/g, (hole, name: string) => {
    const filling = fillings[name] ?? hole;
    return typeof filling === "number" ? marked(String(filling)) : filling;
  });
}
