import { csv } from "../format";
import type { Lab } from "../lab";
import { classDial, type Dial } from "../panels/dial";
import type { Question, Setting, Solution } from "../protocol";
import { say } from "../words";
import { plainRefusal } from "../words/refusals";
import { Fault } from "./fields";
import { givensOf, textOf } from "./givens";
import type { Givens } from "./quiz";

/** The engine's reason, without the table that it names. */
export function plainReason(text: string, name = ""): string {
  if (text.includes(" does not reach ")) return say("That moment never comes in this scene. Choose another.");
  if (text.includes(" has no value at ")) return say("That quantity has no value at that moment. Choose another.");
  return plainRefusal(text.replace(/^(question|range|student) \d+: /, ""), name);
}

/** For the scene as it now starts. Throws a Fault if there is none. */
export async function solutionTo(lab: Lab, question: Question): Promise<Solution> {
  const [answer = { error: "" }] = await lab.ask("answers", { questions: [question] });
  if ("error" in answer) throw new Fault(plainReason(answer.error));
  return answer;
}

const rounded = (value: number, digits: number): number => Number(value.toPrecision(digits));

const heading = (name: string, unit: string): string => (unit ? `${name} (${unit})` : name);

function headingsOfKey({ questions, ranges }: Setting, others: Dial[]): string[] {
  const headingOf = ({ name, unit }: Dial): string => heading(name, unit);
  const givens = ranges.map(({ path, min }) => headingOf(classDial(path, min)));
  const texts = questions.map((_, index) => say("Question {number}", { number: index + 1 }));
  const answers = questions.flatMap(({ answer }, index) => {
    const [number, { unit }] = [index + 1, classDial(answer, 0)];
    return [heading(say("Answer {number}", { number }), unit), heading(say("Tolerance {number}", { number }), unit)];
  });
  return [say("Student"), ...givens, ...answers, ...others.map(headingOf), ...texts, say("Remark")];
}

/** A row for each student, in the units that they see. `lacking` counts those for whom an answer is missing. */
export async function answerKey(
  lab: Lab,
  setting: Setting,
  students: number,
  onProgress: (student: number) => void,
): Promise<{ text: string; lacking: number }> {
  const { questions, ranges } = setting;
  const [paths, usual] = await Promise.all([lab.ask("unrangedGivens", {}), givensOf(lab, setting)]);
  const others = paths.map((path) => classDial(path, usual[path] ?? 0));
  const rows: (string | number)[][] = [];
  for (let student = 1; student <= students; student++) {
    onProgress(student);
    const [values, answers, told] = await Promise.all([
      lab.ask("studentValues", { student }),
      lab.ask("answers", { student }),
      givensOf(lab, setting, student).catch((): Givens => ({})), // the answers fail too, and say why
    ]);
    const givens = ranges.map(({ path, min }, i) => rounded((values[i] ?? NaN) * classDial(path, min).factor, 10));
    const cells = answers.flatMap((answer, i) => {
      if ("error" in answer) return [NaN, NaN];
      const { factor } = classDial(questions[i]?.answer ?? "", 0);
      return [rounded(answer.value * factor, 6), rounded(answer.within * Math.abs(factor), 3)];
    });
    const [remark = ""] = answers.flatMap((answer) => ("error" in answer ? [plainReason(answer.error)] : []));
    const rest = others.map(({ path, factor }) => rounded((told[path] ?? NaN) * factor, 10));
    rows.push([student, ...givens, ...cells, ...rest, ...questions.map((one) => textOf(one, told)), remark]);
  }
  return { text: csv([headingsOfKey(setting, others), ...rows]), lacking: rows.filter((row) => row.at(-1)).length };
}
