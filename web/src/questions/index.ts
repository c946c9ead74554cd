import type { Page } from "../page";

export function setUpQuestions(page: Page): void {
  void page;
}
