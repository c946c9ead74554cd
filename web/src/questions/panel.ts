import type { Tool } from "../classroom/toolbox";
import { button, download, element } from "../dom";
import { counted } from "../format";
import type { Lab, State } from "../lab";
import type { Page } from "../page";
import { classDial } from "../panels/dial";
import type { Question, Range } from "../protocol";
import { say } from "../words";
import { answerKey, plainReason, solutionTo } from "./answers";
import { Fault, form, ValueField } from "./fields";
import { givenPaths, shown, textOf } from "./givens";
import { blankQuestion, QuestionForm } from "./questionform";
import { rangeablePaths, RangeForm } from "./rangeform";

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
export class AskPanel {
  private readonly lab: Lab;
  private readonly tool: Tool;
  private readonly questions = element("ol", { id: "questions" });
  private readonly ranges = element("ul", { id: "ranges" });
  private readonly addQuestion = button(say("Add a question"), () => this.editQuestion(Infinity));
  private readonly addRange = button(say("Vary a value"), () => void this.editRange(Infinity));
  private readonly students = new ValueField(say("Students"));
  private readonly status = element("p", { class: "quiet", role: "status" });
  private readonly key: HTMLElement;
  private readonly overview: HTMLElement;
  private listedFor = "";

  /** `onOpen` lifts the veil, since a teacher must see what is being asked. */
  constructor(page: Page, onOpen: () => void) {
    this.lab = page.lab;
    this.tool = page.tools.add("ask", say("Ask"), (isOpen) => {
      if (!isOpen) return;
      onOpen();
      void this.list();
    });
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
    this.tool.panel.append(this.overview);
    page.session.listen((departure) => {
      if (departure) this.tool.panel.replaceChildren(this.overview);
      if (this.tool.isOpen) void this.list();
    });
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
    const givens = questions.length > 0 ? await this.lab.ask("givens", { paths: givenPaths(state) }) : {};
    if (this.listedFor !== state.run.text) return;
    const remove = (change: Parameters<AskPanel["save"]>[0], next: HTMLElement): void => {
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
  private edit(fields: HTMLElement[], save: () => Promise<string>, back: HTMLElement): void {
    const close = (status = ""): void => {
      this.tool.panel.replaceChildren(this.overview);
      this.status.textContent = status;
      back.focus();
    };
    const cancel = button(say("Cancel"), () => close(), { type: "button" });
    const buttons = element("div", { class: "bar" }, element("button", { class: "primary" }, say("Keep")), cancel);
    const made = form(async () => close(await save()), ...fields, buttons);
    this.tool.panel.replaceChildren(made);
    made.querySelector<HTMLElement>("textarea, select")?.focus();
  }

  private editQuestion(index: number): void {
    const { setting } = this.state;
    const editor = new QuestionForm(setting.questions[index] ?? blankQuestion, setting);
    const save = async (): Promise<string> => {
      const question = editor.read();
      const { value } = await solutionTo(this.lab, question);
      await this.save({ questions: revised(this.state.setting.questions, index, question) });
      return say("With the present values, the answer is {answer}.", { answer: shown(question.answer, value, 4) });
    };
    this.edit(editor.fields, save, this.addQuestion);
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
    const count = this.students.read();
    if (!Number.isInteger(count) || count < 1 || count > mostStudents)
      throw new Fault(say("Type a whole number from 1 to {most}.", { most: counted(mostStudents) }));
    const { setting, run } = this.state;
    const needSameScene = (): void => {
      if (this.state.run.text !== run.text) throw new Fault(say("The scene has changed meanwhile. Try again."));
    };
    const { text, lacking } = await answerKey(this.lab, setting, count, (number) => {
      needSameScene();
      this.status.textContent = say("Student {number} of {count}", { number, count });
    });
    needSameScene();
    download("answer-key.csv", text);
    this.status.textContent = lacking ? say("Some students lack an answer. The last column says why.") : "";
  }
}
