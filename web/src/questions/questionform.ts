import { element } from "../dom";
import type { Question, Setting } from "../protocol";
import { nameOf, say } from "../words";
import { Fault, labelled, menu, ValueField } from "./fields";

const mostOccurrences = 1000;

export const blankQuestion: Question = {
  ask: "",
  answer: "",
  take: "value",
  time: null,
  when: null,
  reaches: 0,
  occurrence: 1,
  measured_from: 0,
  tolerance: 0.02,
  margin: 0,
  predict: true,
  hide: null,
};

/** What a class may be asked for: all that can be graphed but the solver's own, and the bodies' masses. */
function quantitiesIn({ columns, names, listed }: Setting, ...more: (string | null)[]): [string, string][] {
  const isOfSolver = /^(energy\.(error|contact)|touching|pressure|walls\..*\.(force|torque)\b.*)$/;
  const masses = names.slice(0, Math.min(listed, 12)).map((name) => `${name}.mass`);
  const paths = [...columns.filter((path) => !isOfSolver.test(path)), ...masses, ...more];
  return [...new Set(paths)].flatMap((path) => (path ? [[path, nameOf(path)]] : []));
}

function momentOf({ time, when }: Question): string {
  if (when) return when === "collisions" ? "collision" : "reaching";
  return time === 0 ? "start" : "time";
}

/** The fields in which a teacher writes one question. */
export class QuestionForm {
  readonly fields: HTMLElement[];
  private readonly ask = element("textarea", { rows: "3" });
  private readonly answer: HTMLSelectElement;
  private readonly take: HTMLSelectElement;
  private readonly moment: HTMLSelectElement;
  private readonly when: HTMLSelectElement;
  private readonly time = new ValueField(say("Time"), "time");
  private readonly collision = new ValueField(say("Collision number"));
  private readonly reaches = new ValueField(say("Value"));
  private readonly occurrence = new ValueField(say("Which time (1 is the first)"));
  private readonly origin = new ValueField(say("Measured from"));
  private readonly tolerance = new ValueField(say("Tolerance"), "", "%");
  private readonly mayRun = element("input", { type: "checkbox" });

  constructor(
    private readonly question: Question,
    private readonly setting: Setting,
  ) {
    const usual = setting.columns.find((path) => path.endsWith(".speed")) ?? "energy.kinetic";
    const quantities = quantitiesIn(setting, question.answer, question.when);
    this.answer = menu(quantities, question.answer || usual);
    this.when = menu(quantities, question.when ?? setting.columns[1] ?? "");
    this.take = menu(
      [
        ["value", say("its value at that moment")],
        ["change", say("its change since the start")],
        ["max", say("its greatest value until then")],
        ["min", say("its least value until then")],
        ["rise", say("its greatest rise until then")],
      ],
      question.take,
    );
    this.moment = menu(
      [
        ["time", say("at a time")],
        ["collision", say("just after a collision")],
        ["reaching", say("when something reaches a value")],
        ["start", say("at the start")],
      ],
      momentOf(question),
    );
    const when = labelled(say("What reaches it"), this.when);
    const take = labelled(say("The answer is"), this.take);
    this.fields = [
      labelled(say("Question"), this.ask),
      labelled(say("Quantity"), this.answer),
      labelled(say("Moment"), this.moment),
      ...[this.time.element, this.collision.element, when, this.reaches.element, this.occurrence.element],
      ...[take, this.origin.element, this.tolerance.element],
      element("label", {}, this.mayRun, say("Students may play it first, and measure")),
    ];
    const arrange = (): void => {
      this.time.element.hidden = this.moment.value !== "time";
      this.collision.element.hidden = this.moment.value !== "collision";
      when.hidden = this.reaches.element.hidden = this.occurrence.element.hidden = this.moment.value !== "reaching";
      take.hidden = this.moment.value === "start";
      this.reaches.standFor(this.when.value);
      this.origin.element.hidden = !this.hasOrigin;
      this.origin.standFor(this.answer.value);
    };
    for (const choice of [this.answer, this.take, this.moment, this.when]) choice.onchange = arrange;
    arrange();
    this.fill();
  }

  /** Throws a Fault if a field will not do. */
  read(): Question {
    const ask = this.ask.value.trim();
    if (!ask) {
      this.ask.focus();
      throw new Fault(say("Write the question first."));
    }
    const tolerance = Number((this.tolerance.read() / 100).toPrecision(12));
    if (tolerance < 0 || tolerance > 1) throw new Fault(say("The tolerance must be from 0 to 100%."));
    const take = this.moment.value === "start" ? "value" : (this.take.value as Question["take"]);
    const predict = !this.mayRun.checked;
    const measured = { answer: this.answer.value, take, measured_from: this.hasOrigin ? this.origin.read() : 0 };
    return { ...this.question, ask, ...measured, tolerance, predict, occurrence: 1, ...this.readMoment() };
  }

  /** A place or a time is counted from somewhere. A change is counted from the start. */
  private get hasOrigin(): boolean {
    const { answer, take, moment, question } = this;
    if (moment.value !== "start" && ["change", "rise"].includes(take.value)) return false;
    const hadOne = question.measured_from !== 0 && answer.value === question.answer;
    return hadOne || /^time$|\.position(\.[xyz])?$/.test(answer.value);
  }

  private fill(): void {
    const { question, setting } = this;
    this.ask.value = question.ask;
    this.time.write((question.when ? null : question.time) ?? setting.duration ?? setting.speed);
    this.collision.write(momentOf(question) === "collision" ? question.reaches : 1);
    this.occurrence.write(question.occurrence);
    this.origin.write(question.measured_from);
    this.reaches.write(momentOf(question) === "reaching" ? question.reaches : 0);
    this.tolerance.write(100 * question.tolerance);
    this.mayRun.checked = !question.predict;
  }

  private readMoment(): Partial<Question> {
    const { question, setting, moment } = this;
    // Another student's values may take longer to get there than the scene is shown for.
    const limit = (question.when && question.time) || Math.max(3 * (setting.duration ?? 0), 20 * setting.speed);
    if (moment.value === "reaching") {
      const occurrence = this.occurrence.readCount(mostOccurrences);
      const time = limit * Math.max(1, occurrence / question.occurrence / 2);
      return { time, when: this.when.value, reaches: this.reaches.read(), occurrence };
    }
    if (moment.value === "collision") return { time: limit, when: "collisions", reaches: this.collision.read() };
    const time = moment.value === "start" ? 0 : this.time.read();
    if (time < 0) throw new Fault(say("{name} must be a number, 0 or more.", { name: say("Time") }));
    return { time, when: null, reaches: 0 };
  }
}
