import { part } from "../dom";
import type { Page } from "../page";
import { say } from "../words";
import "./comparing.css";
import { DataPanel } from "./data";
import { graphsOf } from "./graphs";
import { Keeping } from "./keeping";

/** Takes a file that is dropped on the picture or a graph, and cells that are pasted there. */
function listenForData(take: (file: File) => void): void {
  const views = part("views");
  views.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  views.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    if (!file.name.endsWith(".toml")) take(file);
  });
  // With the focus on a canvas, a browser sends this to the document.
  addEventListener("paste", ({ clipboardData }) => {
    const text = clipboardData?.getData("text/plain");
    if (text && document.activeElement?.matches(".graph canvas")) take(new File([text], say("Pasted data")));
  });
}

/** The tool that puts earlier runs and measured data on the graphs. */
export function setUpComparing(page: Page): void {
  const tool = page.tools.add("compare", say("Compare"));
  const [keeping, data] = [new Keeping(page), new DataPanel(page)];
  tool.panel.append(keeping.element, data.element);
  for (const graph of graphsOf(page)) {
    graph.comparisons = {
      get runs() {
        return keeping.runs;
      },
      pointsOf: (x, y) => data.measurements?.pointsOf(x, y) ?? [],
    };
  }
  listenForData((file) => void data.open(file).then((isOpen) => isOpen && tool.setOpen(true)));
}
