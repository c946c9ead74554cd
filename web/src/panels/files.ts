import { button, byId, dismissNotice, download, element, input, notify, part } from "../dom";
import type { Lab } from "../lab";
import type { Editor } from "./editor";

const mostBytes = 16 * 2 ** 20;

/** A text file as editors save it: UTF-16 with its mark, UTF-8, or else Windows-1252. */
function decode(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** Open, Save, and the gallery of built-in scenes. */
export function setUpFiles(lab: Lab, editor: Editor): void {
  const load = async (text: string, source: string): Promise<void> => {
    const refusal = await lab.attempt({ op: "load", text, source });
    if (refusal) notify(refusal.text);
    else dismissNotice();
    if (refusal?.line && text.length < 200_000) editor.show(text, refusal);
  };

  const picker = input("file");
  part("open").onclick = () => picker.click();
  picker.onchange = async () => {
    const file = picker.files?.[0];
    if (!file) return;
    if (file.size > mostBytes) notify(`${file.name}: a scene file may be at most 16 MiB.`);
    else await load(decode(new Uint8Array(await file.arrayBuffer())), file.name);
    picker.value = "";
  };
  part("save").onclick = async () => {
    const stem =
      lab.state?.setting.title
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join("-") ?? "scene";
    download(`${stem.slice(0, 60)}.toml`, await lab.ask("sceneText"));
  };

  const gallery = byId("gallery", HTMLDialogElement);
  part("close-gallery").onclick = () => gallery.close();
  part("show-gallery").onclick = async () => {
    const cards = (await lab.ask("gallery")).map(({ name, title, about, text, dimensions }) => {
      const card = button("", () => {
        gallery.close();
        void load(text, name);
      });
      card.append(
        element("b", {}, title),
        element("span", {}, about),
        element("span", { class: "quiet" }, `${dimensions}D · ${name}`),
      );
      return card;
    });
    part("gallery-cards").replaceChildren(...cards);
    gallery.showModal();
  };
}
