import { lasting } from "../state/storage";

/** Each as its own speakers would look for it. The translations were made by a language model, and say so. */
export const languages = {
  en: "English",
  es: "Español (traducido por IA)",
  de: "Deutsch (KI-Übersetzung)",
};
export type Language = keyof typeof languages;

const isLanguage = (code: unknown): code is Language => typeof code === "string" && Object.hasOwn(languages, code);
const codeOf = (tag: string): string => tag.replace(/-.*/, "").toLowerCase();

// Language and country alone: a system with no locale gives the likes of en-US@posix, on which Intl throws.
const preferred = navigator.languages.flatMap((tag) => /^[a-z]{2,3}(?:-(?:[a-z]{2}|\d{3}))?\b/i.exec(tag) ?? []);
const chosen = lasting.read<unknown>("language");

/** Of the page's words. It holds until the page is loaded again. */
export const language: Language = isLanguage(chosen) ? chosen : (preferred.map(codeOf).find(isLanguage) ?? "en");

/** Of its numbers. A browser that asks for French gets English words, but keeps its decimal comma. */
export const locale: string =
  (isLanguage(chosen) ? preferred.find((tag) => codeOf(tag) === chosen) : preferred[0]) ?? language;

/** For the next load of the page. False if the choice could not be kept. */
export const choose = (code: string): boolean => lasting.write("language", code);
