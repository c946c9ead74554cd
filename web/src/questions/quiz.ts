import type { Question, Solution } from "../protocol";

// How far a student has got with a scene's questions, as plain data.

export type Givens = Record<string, number>;

export interface Reply {
  value: number;
  solution: Solution;
  /** The student has asked to see the answer. */
  isTold: boolean;
}

export interface Quiz {
  /** The questions and the scene's text that the replies are to, the values that it started with, and whose they are. */
  basis: { questions: string; text: string; givens: Givens; student?: number } | null;
  /** To the first so many questions. */
  replies: Reply[];
  isSkipped: boolean;
}

export const freshQuiz: Quiz = { basis: null, replies: [], isSkipped: false };
export const skippedQuiz: Quiz = { ...freshQuiz, isSkipped: true };

/** The question that waits for its first reply. */
export const openQuestion = (quiz: Quiz, questions: Question[]): Question | undefined =>
  quiz.isSkipped ? undefined : questions[quiz.replies.length];

/** Replies do not outlast their questions. Nor their scene, unless all are in: the student is then only exploring. */
export function afterEdit(quiz: Quiz, questions: Question[], text: string): Quiz {
  if (questions.length === 0) return skippedQuiz;
  if (!quiz.basis) return quiz;
  if (quiz.basis.questions !== JSON.stringify(questions)) return skippedQuiz;
  return quiz.basis.text !== text && openQuestion(quiz, questions) ? freshQuiz : quiz;
}

const mostSetAside = 20;

/** The quizzes that wait for their scene to come back, as by Redo, once `next` has taken the place of `last`. */
export function setAside(waiting: Quiz[], last: Quiz, next: Quiz): Quiz[] {
  const isLeft = last.replies.length > 0 && last.basis !== next.basis;
  return [...waiting.filter((quiz) => quiz !== next), ...(isLeft ? [last] : [])].slice(-mostSetAside);
}

export type Verdict = "right" | "sign" | "high" | "low";

export function verdictOn({ value, solution }: Reply): Verdict {
  const isNear = (reply: number): boolean => Math.abs(reply - solution.value) <= solution.within * (1 + 1e-9);
  if (isNear(value)) return "right";
  if (isNear(-value)) return "sign";
  return value > solution.value ? "high" : "low";
}

/** Null if what was stored is no quiz. */
export function quizIn(stored: unknown): Quiz | null {
  try {
    const { basis, replies, isSkipped } = stored as Quiz;
    const numbers = replies.flatMap(({ value, solution }) => [value, solution.value, solution.within, solution.time]);
    const isSound = [...numbers, ...Object.values(basis?.givens ?? {})].every(Number.isFinite);
    return isSound && (basis?.givens || replies.length === 0) ? { basis, replies, isSkipped } : null;
  } catch {
    return null;
  }
}
