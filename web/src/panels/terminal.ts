import { element, input, part } from "../dom";
import type { Lab } from "../lab";
import { notify } from "../notice";
import { linkTo } from "../state/link";
import type { Session } from "../state/session";
import { tooLongToLink } from "./files";

const mostLines = 1000;

function print(text: string, kind = ""): void {
  const log = part("log");
  log.append(element("div", { class: kind }, text));
  while (log.childElementCount > mostLines) log.firstElementChild?.remove();
  log.scrollTop = log.scrollHeight;
}

/** Completes the last word as far as it is certain, and lists the choices if that adds nothing. */
async function complete(lab: Lab, line: HTMLInputElement): Promise<void> {
  const typed = line.value;
  const word = /[^\s;=]*$/.exec(typed)?.[0] ?? "";
  const matches = [...new Set(await lab.ask("completions"))].filter((choice) => choice.startsWith(word));
  let common = matches[0] ?? word;
  while (!matches.every((choice) => choice.startsWith(common))) common = common.slice(0, -1);
  if (line.value === typed) line.value += common.slice(word.length);
  if (common === word && matches.length > 1) print(matches.join("  "), "typed");
}

export function setUpTerminal(lab: Lab, session: Session): void {
  const line = input("line");
  const history: string[] = [];
  let recalled = 0;

  part("show-terminal").onclick = () => {
    part("console").hidden = !part("console").hidden;
    part("show-terminal").ariaExpanded = String(!part("console").hidden);
    line.focus({ preventScroll: true });
    part("console").scrollIntoView({ block: "nearest" });
  };
  part("prompt").onsubmit = (event) => {
    event.preventDefault();
    if (line.value.trim() === "") return;
    print(`> ${line.value}`, "typed");
    lab.act({ op: "command", line: line.value });
    history.push(line.value);
    history.splice(0, history.length - mostLines);
    recalled = history.length;
    line.value = "";
  };
  line.onkeydown = (event) => {
    if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      recalled = Math.min(Math.max(recalled + (event.key === "ArrowUp" ? -1 : 1), 0), history.length);
      line.value = history[recalled] ?? "";
    } else if (event.key === "Tab" && !event.shiftKey && /[^\s;=]$/.test(line.value)) {
      void complete(lab, line); // on an empty line Tab moves on, so the keyboard is never trapped
    } else if (event.key === "Escape") {
      lab.press("pause");
    } else {
      return;
    }
    event.preventDefault();
  };
  lab.listen(({ frame }) => {
    for (const { text: said, isError, isLink } of frame.replies) {
      const text = isLink ? (linkTo(session.snapshot) ?? tooLongToLink) : said;
      print(text, isError ? "error" : "");
      if (part("console").hidden) notify(text);
    }
  });
}
