import { part, throttled } from "../dom";
import { notify } from "../notice";
import { linkTo, plainAddress, readLink } from "./link";
import type { Departure, Session } from "./session";
import { Shelf } from "./shelf";
import type { Snapshot } from "./snapshot";
import { digest, freshId, ofThisTab } from "./storage";

/** What a tab remembers of this page, besides a snapshot for each entry of its history. */
interface Visit {
  /** Of the scene that the page was made with. */
  digest: string;
  entry: string;
}

const keyFor = (name: string): string => `${location.pathname} ${name}`;
const entryInHistory = (): string | undefined => (history.state as { entry?: string } | null)?.entry;

/** Keeps the session in the address, the tab's storage and the shelf, and brings it back after a reload or Back. */
export class Keeper {
  readonly shelf = new Shelf();

  /** Names the entry of the browser's history that the session belongs to; null while it is changing. */
  private entry: string | null = null;
  private isKept = true;
  /** What the user has last been given as a file. */
  private saved = "";
  private arrivals = Promise.resolve();
  private readonly givenDigest: string;

  constructor(
    private readonly session: Session,
    private readonly given: string,
  ) {
    this.givenDigest = digest(given);
    const keepSoon = throttled(400, () => this.keep());
    session.listen((departure) => (departure ? this.depart(departure) : keepSoon()));
    addEventListener("popstate", () => void (this.arrivals = this.arrivals.then(() => this.followHistory())));
    addEventListener("pagehide", () => this.keepAll());
    document.addEventListener("visibilitychange", () => document.hidden && this.keepAll());
    addEventListener("beforeunload", (event) => {
      this.keepAll();
      if (this.isAtRisk) event.preventDefault();
    });
  }

  /** Opens what this tab was showing, or else the link in the address, or else the page's own scene. */
  async start(): Promise<{ playing: boolean }> {
    const { session } = this;
    const visit = ofThisTab.read<Visit>(keyFor("visit"));
    const here = ofThisTab.read<Snapshot>(keyFor(entryInHistory() ?? ""));
    const last = ofThisTab.read<Snapshot>(keyFor(visit?.entry ?? ""));
    // A reload after `carom lab` has been given another scene is meant to show that.
    const isOutdated = !!visit && visit.digest !== this.givenDigest;
    const stored = isOutdated ? null : (here ?? (location.hash ? null : last));
    const hasResumed = !!stored && !(await session.resume(stored));
    const hasLink = !hasResumed && !(here && isOutdated) && (await this.followLink());
    if (!hasResumed && !hasLink) await this.openGiven();

    Object.assign(session.steps, ofThisTab.read(keyFor("steps")));
    if (last && !(hasResumed && last.work.id === stored.work.id)) session.steps.record(last);
    this.enter();
    session.setView({});
    return { playing: hasResumed ? stored.clock.playing : true };
  }

  /** Puts the link in the address bar, which otherwise waits for a change of the scene. */
  showLink(link: string): void {
    history.replaceState(history.state, "", link);
  }

  noteSaved(text: string): void {
    this.saved = text;
    this.keep();
  }

  private get isAtRisk(): boolean {
    return !this.isKept && this.session.snapshot.work.isOwn && this.session.text !== this.saved;
  }

  private async openGiven(): Promise<void> {
    const refusal = await this.session.open({ text: this.given }, "scene");
    const [earlier] = this.shelf.scenes;
    if (refusal) throw new Error(refusal.text);
    if (!earlier || location.hash) return;
    notify(`Your changes to “${earlier.title || "Untitled scene"}” are kept, under Scenes.`, {
      label: "Open them",
      take: () => void this.session.open(earlier, "scene").then((refused) => refused && notify(refused.text)),
    });
  }

  /** False if the address holds no link, or a broken one. */
  private async followLink(): Promise<boolean> {
    try {
      const link = readLink(location.hash);
      const refusal = link && (await this.session.open(link, "The link's scene"));
      if (refusal) notify(refusal.text);
      return !!link && !refusal;
    } catch (error) {
      notify((error as Error).message);
      return false;
    }
  }

  /** Back, Forward, or a link that was pasted into the address bar. */
  private async followHistory(): Promise<void> {
    const { snapshot } = this.session;
    this.store(snapshot);
    this.entry = null;
    const stored = ofThisTab.read<Snapshot>(keyFor(entryInHistory() ?? ""));
    if (stored) await this.session.resume(stored);
    else if (!location.hash) await this.session.open({ text: this.given }, "scene");
    else if (location.href !== linkTo(snapshot)) await this.followLink();
    this.enter();
  }

  private enter(): void {
    this.entry = entryInHistory() ?? freshId();
    history.replaceState({ entry: this.entry }, "");
    this.keep();
  }

  /** A scene that the user opens gets an entry of its own, so that Back leads to the one before. */
  private depart({ left, isNew }: Departure): void {
    if (!this.entry) return;
    this.store(left);
    if (isNew) history.pushState(null, "", plainAddress());
    this.enter();
  }

  private store(snapshot: Snapshot): void {
    if (!this.entry) return;
    const key = keyFor(this.entry);
    const isStored = ofThisTab.write(key, snapshot) || (this.makeRoom(), ofThisTab.write(key, snapshot));
    ofThisTab.write(keyFor("visit"), { digest: this.givenDigest, entry: this.entry } satisfies Visit);
    this.isKept = this.shelf.keep(snapshot) && isStored;
  }

  /** Other entries can do with their addresses, and an old snapshot of this one would be worse than none. */
  private makeRoom(): void {
    for (const key of ofThisTab.keys(keyFor(""))) ofThisTab.remove(key);
  }

  private keep(): void {
    // The browser may have moved to another entry, and not yet have said so.
    if (!this.entry || this.entry !== entryInHistory()) return;
    const { snapshot, text } = this.session;
    this.store(snapshot);
    const address = (text === this.given && !location.hash ? null : linkTo(snapshot)) ?? plainAddress();
    if (address !== location.href) history.replaceState(history.state, "", address);
    part("unkept").hidden = !this.isAtRisk;
  }

  /** With as many of the steps as there is room for. They are long, so they are written only on leaving. */
  private keepAll(): void {
    if (!this.entry) return;
    this.store(this.session.snapshot);
    const { past, future } = this.session.steps;
    ofThisTab.remove(keyFor("steps"));
    for (let count = Math.max(past.length, future.length); count > 0; count >>= 1) {
      if (ofThisTab.write(keyFor("steps"), { past: past.slice(-count), future: future.slice(-count) })) return;
    }
  }
}
