import { lasting } from "../state/storage";

export const languages = { en: "English", es: "Español", de: "Deutsch" };
export type Language = keyof typeof languages;

const isLanguage = (code: unknown): code is Language => typeof code === "string" && Object.hasOwn(languages, code);
const codeOf = (tag: string): string => tag.replace(/-.*/, "").toLowerCase();

const preferred = globalThis.navigator?.languages ?? [];
const chosen = lasting.read<unknown>("language");

/** Of the page's words. It holds until the page is loaded again. */
export const language: Language = isLanguage(chosen) ? chosen : (preferred.map(codeOf).find(isLanguage) ?? "en");

/** Of its numbers. A browser that asks for French gets English words, but keeps its decimal comma. */
export const locale: string =
  (isLanguage(chosen) ? preferred.find((tag) => codeOf(tag) === chosen) : preferred[0]) ?? language;
