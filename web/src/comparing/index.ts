import type { Page } from "../page";

export function setUpComparing(page: Page): void {
  void page;
}
