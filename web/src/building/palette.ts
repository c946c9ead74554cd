import { button, element, setText } from "../dom";
import { vectorQuantity } from "../format";
import { say } from "../words";
import type { Design } from "./design";
import type { Easel } from "./easel";
import { icon } from "./icon";
import { toolsFor, type Tool } from "./tools";
import type { Workbench } from "./workbench";

function hintFor({ tool, cursor, isByKeyboard }: Easel, { dimensions, body }: Design, hasChosen: boolean): string {
  if (tool && cursor && isByKeyboard) {
    const place = vectorQuantity(cursor, dimensions, "length");
    return say("At {place}. Arrow keys move, Space goes to a body, Enter taps.", { place });
  }
  if (tool) return tool.hint;
  if (hasChosen) return say("Drag it or its handles. The button beside a value gives it a slider.");
  return body.length > 0 ? say("Choose a thing to add, or tap one to change it.") : say("Choose a thing to add.");
}

/** The tools' buttons, and a line that says what to do next. */
export function palette(easel: Easel, bench: Workbench): HTMLElement[] {
  const buttons = new Map<Tool | null, HTMLButtonElement>();
  const tools = element("div", { class: "palette", role: "group", "aria-label": say("Add") });
  const hint = element("p", { class: "quiet hint", role: "status" });
  let dimensions = 0;

  const offer = (tool: Tool | null): HTMLButtonElement => {
    const made = button(tool?.label ?? say("Move"), () => undefined, { "data-make": tool?.id ?? "" });
    made.prepend(icon(tool?.icon ?? "M6 3v16l4.5-4 3 6.5 2.5-1.2-3-6.3h6z"));
    made.onclick = ({ detail }) => {
      easel.take(tool === easel.tool ? null : tool);
      if (detail === 0 && easel.tool) easel.startCursor(); // no pointer has clicked it
    };
    buttons.set(tool, made);
    return made;
  };
  const show = (): void => {
    const { design, chosen } = bench;
    if (!design) return;
    if (design.dimensions !== dimensions) {
      dimensions = design.dimensions;
      buttons.clear();
      tools.replaceChildren(...[null, ...toolsFor(dimensions)].map(offer));
      easel.take(null);
    }
    for (const [tool, made] of buttons) made.ariaPressed = String(tool === easel.tool);
    setText(hint, hintFor(easel, design, !!chosen));
  };
  bench.listen(show);
  easel.onChange = show;

  const snaps = element("input", { type: "checkbox", checked: "" });
  snaps.onchange = () => easel.setSnapping(snaps.checked);
  return [tools, element("div", { class: "advice" }, hint, element("label", {}, snaps, say("Snap")))];
}
