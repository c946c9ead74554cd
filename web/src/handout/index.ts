import { byId, download, element, input, part, setText } from "../dom";
import { notify } from "../notice";
import type { Page } from "../page";
import { fileStem, settle, tooLongToLink } from "../panels/files";
import { titleOf } from "../panels/header";
import { longestLink, plainAddress, shortHash } from "../state/link";
import { lasting } from "../state/storage";
import { say } from "../words";
import "./handout.css";
import { offlinePage } from "./offline";
import { drawQrCode } from "./qrcode";

/** A web address without its `#` part, in ASCII. Null for anything else. */
function webAddress(typed: string): URL | null {
  try {
    const address = new URL(/^[a-z]+:\/\//i.test(typed) ? typed : `https://${typed}`);
    address.hash = "";
    return /^https?:$/.test(address.protocol) ? address : null;
  } catch {
    return null;
  }
}

/** Whether another device could open it. */
const isPublic = (address: URL | null): address is URL =>
  !!address && !/^(localhost|127\.[\d.]+|\[::1\])$/.test(address.hostname);

function frameCode(link: string, title: string): string {
  const style = "width: 100%; height: 720px; border: 0";
  return element("iframe", { src: link, title, style, allow: "fullscreen; clipboard-write" }).outerHTML;
}

/** The dialog that gives the present scene and view to a class: as a file, a link, a QR code or a frame. */
export class Handout {
  private readonly dialog = byId("handout", HTMLDialogElement);
  private hash = "";

  constructor(private readonly page: Page) {
    part("show-handout").onclick = () => void this.open();
    part("close-handout").onclick = () => this.dialog.close();
    part("save-page").onclick = () => {
      const { snapshot } = page.session;
      download(`${fileStem(snapshot.work.title)}.html`, offlinePage(snapshot));
    };
    input("lab-address").oninput = () => {
      lasting.write("address", input("lab-address").value);
      this.show();
    };
    part("enlarge-code").onclick = () => this.enlarge(!this.dialog.classList.contains("enlarged"));
    for (const name of ["short-link", "frame-code"]) {
      input(name).onfocus = () => input(name).select();
      part(`copy-${name}`).onclick = () => void this.copy(input(name));
    }
  }

  private async open(): Promise<void> {
    const { session, lab } = this.page;
    if (!(await settle(session)))
      return notify(say("The text in the editor does not run yet. Mend it or revert it before you hand it out."));
    this.hash = await shortHash(session.snapshot, lab);
    const own = webAddress(plainAddress());
    input("lab-address").value = isPublic(own) ? own.href : (lasting.read<string>("address") ?? "");
    this.enlarge(false);
    this.show();
    this.dialog.showModal();
  }

  private show(): void {
    const typed = input("lab-address").value.trim();
    const address = webAddress(typed);
    const link = `${address?.href ?? plainAddress()}#${this.hash}`;
    const isLink = link.length <= longestLink;
    // A code that no phone can open would only waste a class's time.
    const hasCode = isPublic(address) && drawQrCode(byId("qr-code", HTMLCanvasElement), link);
    input("lab-address").setAttribute("aria-invalid", String(typed !== "" && !address));
    input("short-link").value = isLink ? link : "";
    input("frame-code").value = isLink ? frameCode(link, titleOf(this.page.session.snapshot.work.title)) : "";
    part("code").hidden = !hasCode;
    part("no-code").hidden = hasCode;
    let excuse = say(
      "This scene is too long for a QR code. Put the saved page on a website, and hand out its address.",
    );
    if (!isLink) excuse = tooLongToLink;
    if (!isPublic(address))
      excuse = say(
        "So far the link opens only on this computer. Give the lab's address on the web, and its QR code appears here.",
      );
    setText(part("no-code"), excuse);
    setText(part("copied"), "");
  }

  private enlarge(isLarge: boolean): void {
    this.dialog.classList.toggle("enlarged", isLarge);
    part("enlarge-code").setAttribute("aria-pressed", String(isLarge));
  }

  private async copy(field: HTMLInputElement): Promise<void> {
    try {
      await navigator.clipboard.writeText(field.value);
      setText(part("copied"), say("Copied."));
    } catch {
      field.focus();
      setText(part("copied"), say("This browser does not let the page copy. The text is selected for you to copy."));
    }
  }
}
