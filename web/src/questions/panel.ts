import type { Tool } from "../classroom/toolbox";
import { button, download, element, part } from "../dom";
import type { Lab, State } from "../lab";
import type { Page } from "../page";
import { classDial } from "../panels/dial";
import { fileStem } from "../panels/files";
import type { Question, Range } from "../protocol";
import { say } from "../words";
import { answerKey, plainReason, solutionTo } from "./answers";
import { draftIn, entriesIn, fillIn, type Draft } from "./draft";
import { Fault, form, ValueField } from "./fields";
import { givensOf, shown, textOf } from "./givens";
import { blankQuestion, QuestionForm } from "./questionform";
import { rangeablePaths, RangeForm } from "./rangeform";
import { SavedKey } from "./savedkey";
import { isVeiled } from "./veil";

const mostStudents = 1000;

/** The list with another item at `index`, or without that one. An index at its end adds. */
const revised = <Item>(list: Item[], index: number, ...item: Item[]): Item[] => [
  ...list.slice(0, index),
  ...item,
  ...list.slice(index + 1),
];

function row(text: string, edit: () => void, remove: () => void): HTMLElement {
  const buttons = [
    button(say("Edit"), edit, { class: "aside", "aria-label": say("Edit: {text}", { text }) }),
    button(say("Remove"), remove, { class: "aside", "aria-label": say("Remove: {text}", { text }) }),
  ];
  return element("li", {}, element("p", {}, text), element("div", { class: "asides" }, ...buttons));
}

function textOfRange({ path, min, max }: Range): string {
  const { name, factor } = classDial(path, min);
  const [from, to] = factor > 0 ? [min, max] : [max, min];
  return say("{name}: {from} to {to}", { name, from: shown(path, from), to: shown(path, to) });
}

/** The teacher's side: writing questions and ranges, and saving the answer key. */
export class TeacherPanel {
  private readonly lab: Lab;
  private readonly tool: Tool;
  private readonly questions = element("ol", { id: "questions" });
  private readonly ranges = element("ul", { id: "ranges" });
  private readonly addQuestion = button(say("Add a question"), () => this.editQuestion(Number.MAX_SAFE_INTEGER));
  private readonly addRange = button(say("Vary a value"), () => void this.editRange(Infinity));
  private readonly students = new ValueField(say("Students"));
  private readonly status = element("p", { class: "quiet", role: "status" });
  private readonly key: HTMLElement;
  private readonly overview: HTMLElement;
  private readonly gate: HTMLElement;
  private readonly savedKey: SavedKey;
  private readonly keepDraft: (draft: Draft | null) => void;
  private readonly keepAdmission: (isAdmitted: boolean) => void;
  private isAdmitted = false;
  private listedFor = "";

  constructor(page: Page) {
    this.lab = page.lab;
    this.savedKey = new SavedKey(page);
    this.tool = page.tools.add("ask", say("Teacher"), (isOpen) => isOpen && this.enter());
    this.gate = element(
      "div",
      { class: "gate" },
      element("p", {}, say("This is for teachers. It shows every question and its answer.")),
      element(
        "div",
        { class: "bar" },
        button(say("I am the teacher"), () => {
          this.admit();
          this.addQuestion.focus();
        }),
        button(say("Cancel"), () => {
          this.tool.setOpen(false);
          part("tool-ask").focus();
        }),
      ),
    );
    this.students.write(30);
    const keyButton = element("button", {}, say("Answer key"));
    this.key = form(() => this.saveKey(), element("div", { class: "reply" }, this.students.element, keyButton));
    this.overview = element(
      "div",
      { class: "overview" },
      ...[element("h2", {}, say("Questions")), this.questions, this.addQuestion],
      ...[element("h2", {}, say("Each student's own values")), this.ranges, this.addRange, this.key, this.status],
      element("p", { class: "quiet" }, say("The page holds its answers, so this is for practice and not for exams.")),
    );
    this.tool.panel.classList.add("asking");
    let draft: Draft | null = null;
    this.keepDraft = page.keepData("own-question", (stored) => (draft = draftIn(stored)));
    this.keepAdmission = page.keepData("own-teacher", (stored) => (this.isAdmitted = stored === true));
    page.session.listen((departure) => {
      if (departure) this.arrive(draft);
      if (this.tool.isOpen) void this.list();
    });
  }

  /** A scene has been opened, or come back to. */
  private arrive(draft: Draft | null): void {
    this.tool.panel.replaceChildren(this.isAdmitted ? this.overview : this.gate);
    if (this.isAdmitted && draft) {
      this.editQuestion(draft.index, draft.entries);
      this.tool.setOpen(!isVeiled());
    } else if (this.tool.isOpen) {
      this.enter();
    }
  }

  /** Where nothing is asked yet, there is nothing to give away. */
  private enter(): void {
    if (!this.isAdmitted && this.state.setting.questions.length === 0) this.admit();
    void this.list();
  }

  private admit(): void {
    this.isAdmitted = true;
    this.tool.panel.replaceChildren(this.overview);
    this.keepAdmission(true);
  }

  private get state(): State {
    if (!this.lab.state) throw new Error("The engine has not started.");
    return this.lab.state;
  }

  private async list(): Promise<void> {
    const { state } = this;
    if (this.listedFor === (this.listedFor = state.run.text)) return;
    const { questions, ranges } = state.setting;
    this.status.textContent = "";
    const givens = questions.length > 0 ? await givensOf(this.lab, state.setting) : {};
    if (this.listedFor !== state.run.text) return;
    const remove = (change: Parameters<TeacherPanel["save"]>[0], next: HTMLElement): void => {
      next.focus();
      this.save(change).catch((error: Error) => (this.status.textContent = error.message));
    };
    const questionRows = questions.map((question, i) =>
      row(
        textOf(question, givens),
        () => this.editQuestion(i),
        () => remove({ questions: revised(questions, i) }, this.addQuestion),
      ),
    );
    const rangeRows = ranges.map((range, i) =>
      row(
        textOfRange(range),
        () => void this.editRange(i),
        () => remove({ ranges: revised(ranges, i) }, this.addRange),
      ),
    );
    this.questions.replaceChildren(...questionRows);
    this.ranges.replaceChildren(...rangeRows);
    this.key.hidden = questions.length === 0;
  }

  private async save(change: { questions?: Question[]; ranges?: Range[] }, name = ""): Promise<void> {
    this.lab.press("pause");
    const refusal = await this.lab.attempt({ op: "lesson", ...change });
    if (refusal) throw new Fault(plainReason(refusal.text, name));
  }

  /** Puts a form in place of the overview, until it is saved or given up. The focus then goes `back`. */
  private edit(fields: HTMLElement[], save: () => Promise<string>, back: HTMLElement): HTMLElement {
    const close = (status = ""): void => {
      this.tool.panel.replaceChildren(this.overview);
      this.keepDraft(null);
      this.status.textContent = status;
      back.focus();
    };
    const cancel = button(say("Cancel"), () => close(), { type: "button" });
    const buttons = element("div", { class: "bar" }, element("button", { class: "primary" }, say("Keep")), cancel);
    const made = form(async () => close(await save()), ...fields, buttons);
    this.tool.panel.replaceChildren(made);
    made.querySelector<HTMLElement>("textarea, select")?.focus();
    return made;
  }

  private editQuestion(index: number, entries?: Draft["entries"]): void {
    const { setting } = this.state;
    const editor = new QuestionForm(setting.questions[index] ?? blankQuestion, setting);
    const save = async (): Promise<string> => {
      const question = editor.read();
      const { value } = await solutionTo(this.lab, question);
      await this.save({ questions: revised(this.state.setting.questions, index, question) });
      return say("With the present values, the answer is {answer}.", { answer: shown(question.answer, value, 4) });
    };
    const made = this.edit(editor.fields, save, this.addQuestion);
    if (entries) fillIn(made, entries);
    made.oninput = () => this.keepDraft({ index, entries: entriesIn(made) });
  }

  private async editRange(index: number): Promise<void> {
    const old = this.state.setting.ranges[index];
    const paths = rangeablePaths(this.state, old);
    const editor = new RangeForm(paths, await this.lab.ask("givens", { paths }), old);
    const save = async (): Promise<string> => {
      const range = editor.read();
      await this.save({ ranges: revised(this.state.setting.ranges, index, range) }, classDial(range.path, 0).name);
      return "";
    };
    this.edit(editor.fields, save, this.addRange);
  }

  private async saveKey(): Promise<void> {
    const count = this.students.readCount(mostStudents);
    const { setting, run } = this.state;
    const needSameScene = (): void => {
      if (this.state.run.text !== run.text) throw new Fault(say("The scene has changed meanwhile. Try again."));
    };
    const { text, lacking } = await answerKey(this.lab, setting, count, (number) => {
      needSameScene();
      this.status.textContent = say("Student {number} of {count}", { number, count });
    });
    needSameScene();
    download(`${fileStem(setting.title)}-key.csv`, text);
    this.savedKey.noteSaved();
    this.status.textContent = lacking ? say("Some students lack an answer. The last column says why.") : "";
  }
}
