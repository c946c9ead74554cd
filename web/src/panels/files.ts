import { download, input, part } from "../dom";
import { counted } from "../format";
import { notify } from "../notice";
import type { Page } from "../page";
import type { Keeper } from "../state/keeper";
import { hasAddress, isFramed, linkTo, longestLink } from "../state/link";
import { mostSceneBytes } from "../state/packing";
import type { Session } from "../state/session";
import { say } from "../words";
import { longestEdited } from "./editor";

export const tooLongToLink = say(
  "This scene is too long for a link, which may have {count} characters. Use Save, and send the file.",
  { count: counted(longestLink) },
);

/** A text file as editors save it: UTF-16 with its mark, UTF-8, or else Windows-1252. */
export function decode(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

async function open(page: Page, file: File): Promise<void> {
  const { session } = page;
  if (file.size > mostSceneBytes)
    return notify(say("{file}: a scene file may be at most 16 MiB.", { file: file.name }));
  const text = decode(new Uint8Array(await file.arrayBuffer())).replace(/\r\n?/g, "\n");
  const refusal = await session.open({ text }, file.name);
  if (!refusal) return;
  const take = (): void => {
    session.mend(text, refusal);
    page.setClassView(false);
    part("source").focus();
  };
  notify(refusal.text, refusal.line && text.length <= longestEdited ? { label: say("Mend it here"), take } : undefined);
}

/** Runs what has been typed and not run, so that it is part of what is handed on. False if it is refused. */
export async function settle(session: Session): Promise<boolean> {
  await session.settled();
  return !session.snapshot.work.draft || !(await session.runText());
}

export const fileStem = (title: string): string =>
  title
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-")
    .slice(0, 60) ?? "scene";

async function save(session: Session, keeper: Keeper): Promise<void> {
  const runs = await settle(session);
  const { text, snapshot } = session;
  download(`${fileStem(snapshot.work.title)}.toml`, text);
  keeper.noteSaved(text);
  if (!runs) notify(say("The file has the text as you typed it, which does not run yet. The editor says why."));
}

/** Where the link is, and where it will open. */
function describeLink(isCopied: boolean): string {
  if (!hasAddress) {
    return isCopied
      ? say("This page has no address of its own. The link on the clipboard opens wherever carom lab is running.")
      : say("This page has no address of its own. The link under Hand out opens wherever carom lab is running.");
  }
  if (isFramed) return isCopied ? say("The link is on the clipboard.") : say("The link is under Hand out.");
  const place = isCopied
    ? say("A link to this scene and its settings is on the clipboard, and in the address bar.")
    : say("A link to this scene and its settings is in the address bar.");
  if (location.protocol !== "file:") return place;
  return `${place} ${say("This page is a file, so its link opens only on this computer. For anyone else, use Hand out.")}`;
}

async function copyLink(session: Session, keeper: Keeper): Promise<void> {
  const runs = await settle(session);
  const link = linkTo(session.snapshot);
  if (!link) return notify(tooLongToLink);
  keeper.showAddress(link);
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(link);
  } catch {
    isCopied = false;
  }
  notify(describeLink(isCopied) + (runs ? "" : ` ${say("It also holds what you typed, which does not run yet.")}`));
}

/** Open, Save and Link. */
export function setUpFiles(page: Page, keeper: Keeper): void {
  const { session } = page;
  const picker = input("file");
  part("open").onclick = () => picker.click();
  picker.onchange = async () => {
    if (picker.files?.[0]) await open(page, picker.files[0]);
    picker.value = "";
  };
  part("save").onclick = () => void save(session, keeper);
  part("copy-link").onclick = () => void copyLink(session, keeper);
}
