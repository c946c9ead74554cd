import { download, input, part } from "../dom";
import { counted } from "../format";
import { notify } from "../notice";
import type { Keeper } from "../state/keeper";
import { hasAddress, linkTo, longestLink } from "../state/link";
import type { Session } from "../state/session";
import { longestEdited } from "./editor";

export const tooLongToLink = `This scene is too long for a link, which may have ${counted(longestLink)} characters. Use Save, and send the file.`;

const mostBytes = 16 * 2 ** 20;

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

async function open(session: Session, file: File): Promise<void> {
  if (file.size > mostBytes) return notify(`${file.name}: a scene file may be at most 16 MiB.`);
  const text = decode(new Uint8Array(await file.arrayBuffer())).replace(/\r\n?/g, "\n");
  const refusal = await session.open({ text }, file.name);
  if (!refusal) return;
  const take = (): void => {
    session.mend(text, refusal);
    part("source").focus();
  };
  notify(refusal.text, refusal.line && text.length <= longestEdited ? { label: "Mend it here", take } : undefined);
}

/** Runs what has been typed and not run, so that it is part of what is handed on. False if it is refused. */
async function settle(session: Session): Promise<boolean> {
  await session.settled();
  return !session.snapshot.work.draft || !(await session.runText());
}

async function save(session: Session, keeper: Keeper): Promise<void> {
  const runs = await settle(session);
  const { text, snapshot } = session;
  const stem =
    snapshot.work.title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "scene";
  download(`${stem.slice(0, 60)}.toml`, text);
  keeper.noteSaved(text);
  if (!runs) notify("The file has the text as you typed it, which does not run yet. The editor says why.");
}

/** Where the link is, and where it will open. */
function describeLink(isCopied: boolean): string {
  if (!hasAddress) {
    const link = isCopied ? "The link on the clipboard" : "The link that the terminal's url prints";
    return `This page has no address of its own. ${link} opens wherever carom lab is running.`;
  }
  const place = isCopied ? "on the clipboard, and in the address bar" : "in the address bar";
  return location.protocol === "file:"
    ? `This page is a file, so its link opens only on this computer. It is ${place}. For anyone else, use Save and send the file.`
    : `A link to this scene and its settings is ${place}.`;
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
  notify(describeLink(isCopied) + (runs ? "" : " It also holds what you typed, which does not run yet."));
}

/** Open, Save and Link. */
export function setUpFiles(session: Session, keeper: Keeper): void {
  const picker = input("file");
  part("open").onclick = () => picker.click();
  picker.onchange = async () => {
    if (picker.files?.[0]) await open(session, picker.files[0]);
    picker.value = "";
  };
  part("save").onclick = () => void save(session, keeper);
  part("copy-link").onclick = () => void copyLink(session, keeper);
}
