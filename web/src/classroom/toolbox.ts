import { button, element, part } from "../dom";

/** The tools, in the order of their buttons. */
const toolNames = ["show", "measure", "compare", "build", "ask"] as const;
export type ToolName = (typeof toolNames)[number];

export interface Tool {
  /** For the tool's own controls. */
  readonly panel: HTMLElement;
  readonly isOpen: boolean;
  setOpen(isOpen: boolean): void;
  /** A tool that is of no use in this scene is closed, and has no button. */
  setOffered(isOffered: boolean): void;
}

/** A row of buttons, each of which unfolds one panel. At most one is open, so that the page stays calm. */
export class Toolbox {
  private readonly tools = new Map<ToolName, Tool>();

  add(name: ToolName, label: string, onToggle: (isOpen: boolean) => void = () => undefined): Tool {
    const panel = element("section", { id: `panel-${name}`, class: "card panel", "aria-label": label, hidden: "" });
    const opener = button(label, () => setOpen(panel.hidden), {
      id: `tool-${name}`,
      "data-icon": name,
      "aria-controls": panel.id,
      "aria-expanded": "false",
    });
    const setOpen = (isOpen: boolean): void => {
      if (isOpen === !panel.hidden) return;
      if (isOpen) this.closeAll();
      panel.hidden = !isOpen;
      opener.setAttribute("aria-expanded", String(isOpen));
      onToggle(isOpen);
    };
    const tool: Tool = {
      panel,
      get isOpen() {
        return !panel.hidden;
      },
      setOpen,
      setOffered: (isOffered) => {
        opener.hidden = !isOffered;
        if (!isOffered) setOpen(false);
      },
    };
    const later = toolNames.slice(toolNames.indexOf(name)).find((other) => this.tools.has(other));
    part("tools").insertBefore(opener, later ? part(`tool-${later}`) : null);
    part("panels").append(panel);
    this.tools.set(name, tool);
    return tool;
  }

  get(name: ToolName): Tool | undefined {
    return this.tools.get(name);
  }

  closeAll(): void {
    for (const tool of this.tools.values()) tool.setOpen(false);
  }
}
