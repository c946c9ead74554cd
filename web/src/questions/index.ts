import type { Page } from "../page";
import { Examiner } from "./examiner";
import { AskPanel } from "./panel";
import "./questions.css";

export function setUpQuestions(page: Page): void {
  const examiner = new Examiner(page);
  new AskPanel(page, () => examiner.skip());
}
