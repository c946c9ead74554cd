import { byId, element, part, setText } from "../dom";
import type { Session } from "../state/session";
import { say } from "../words";

/** A longer text would make the whole page slow to lay out. */
export const longestEdited = 200_000;

function numberLines(source: HTMLTextAreaElement, marked: number): void {
  const count = source.value.split("\n").length;
  const numbers = (first: number, last: number): string =>
    Array.from({ length: last - first + 1 }, (_, index) => `${first + index}\n`).join("");
  const mark = marked > 0 ? [element("mark", {}, numbers(marked, marked))] : [];
  part("line-numbers").replaceChildren(numbers(1, marked - 1), ...mark, numbers(marked + 1, count));
  part("line-numbers").scrollTop = source.scrollTop;
}

function selectLine(source: HTMLTextAreaElement, line: number): void {
  const lines = source.value.split("\n");
  const end = lines.slice(0, line).join("\n").length;
  source.setSelectionRange(end - (lines[line - 1]?.length ?? 0), end);
  source.scrollTop = (source.scrollHeight * (line - 6)) / lines.length;
}

/** Replaces only the part that differs, so that the scrolling stays and the caret marks the change. */
function replaceText(source: HTMLTextAreaElement, text: string): void {
  const old = source.value;
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === text[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const { scrollTop } = source;
  source.setRangeText(text.slice(head, text.length - tail), head, old.length - tail, "end");
  source.scrollTop = scrollTop;
}

/** The scene as text: the draft if there is one, and else the text that is running. */
export function setUpEditor(session: Session): void {
  const source = byId("source", HTMLTextAreaElement);
  const [apply, revert] = [byId("apply", HTMLButtonElement), byId("revert", HTMLButtonElement)];
  source.oninput = () => session.type(source.value);
  source.onscroll = () => (part("line-numbers").scrollTop = source.scrollTop);
  revert.onclick = () => {
    session.revert();
    source.focus();
  };
  apply.onclick = async () => {
    if (await session.runText()) source.focus();
    else part("viewer").scrollIntoView({ block: "nearest" });
  };

  let shown: Partial<Pick<Session, "text" | "refusal">> = {};
  session.listen(() => {
    const { text, refusal, snapshot } = session;
    const hasDraft = !!snapshot.work.draft;
    revert.disabled = !hasDraft;
    part("unrun").hidden = !hasDraft;
    if (text === shown.text && refusal === shown.refusal) return;
    shown = { text, refusal };

    const isTooLong = text.length > longestEdited && !hasDraft;
    source.disabled = apply.disabled = isTooLong;
    source.placeholder = isTooLong ? say("This scene is too long to edit here. Use Save and Open.") : "";
    if (isTooLong) source.value = "";
    else if (source.value !== text) replaceText(source, text);
    source.ariaInvalid = String(!!refusal);
    setText(
      part("source-error"),
      refusal?.text.replace(/^.*?:(\d+): /, (_, line: string) => `${say("Line {line}:", { line })} `) ?? "",
    );
    numberLines(source, refusal?.line ?? 0);
    if (refusal?.line) selectLine(source, refusal.line);
  });
}
