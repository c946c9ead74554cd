import { part, setText, throttled } from "../dom";
import type { Lab } from "../lab";
import { notify } from "../notice";
import { titleOf } from "../panels/header";
import { say } from "../words";
import { hasAddress, isFramed, linkTo, plainAddress, readLink } from "./link";
import type { Departure, Session } from "./session";
import { Shelf } from "./shelf";
import { withoutData, type Data, type Opening, type Snapshot } from "./snapshot";
import { digest, freshId, ofThisTab } from "./storage";

/** What a tab remembers of this page, besides a snapshot for each entry of its history. */
interface Visit {
  /** Of the scene that the page was made with. */
  digest: string;
  entry: string;
}

/** No browser stores a longer text, and trying would stall the page. */
const longestStored = 5e6;

const entryInHistory = (): string | undefined => (history.state as { entry?: string } | null)?.entry;

const wasReloaded = (): boolean =>
  performance.getEntriesByType("navigation").some((entry) => (entry as PerformanceNavigationTiming).type === "reload");

/** Those that hold anything. */
const entriesOf = (data: Data): [string, unknown][] =>
  Object.entries(data).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value != null));

/** Undo and Redo take the tools' data only from the step by which they enter a scene. */
const lightened = (steps: Snapshot[]): Snapshot[] =>
  steps.map((step, index) => (step.work.id === steps[index + 1]?.work.id ? withoutData(step) : step));

/** Keeps the session in the address, the tab's storage and the shelf, and brings it back after a reload or Back. */
export class Keeper {
  readonly shelf = new Shelf();

  /** Names the entry of the browser's history that the session belongs to; null while it is changing. */
  private entry: string | null = null;
  private isKept = true;
  /** Whether any measurements, kept runs or answers had no room. */
  private lacksData = false;
  /** What the user has last been given as a file. */
  private saved = "";
  private arrivals = Promise.resolve();
  private readonly givenDigest: string;

  constructor(
    private readonly lab: Lab,
    private readonly session: Session,
    private readonly given: Opening,
  ) {
    this.givenDigest = digest(JSON.stringify(given));
    const keepSoon = throttled(400, () => this.keep());
    session.listen((departure) => (departure ? this.depart(departure) : keepSoon()));
    addEventListener("popstate", () => void (this.arrivals = this.arrivals.then(() => this.followHistory())));
    addEventListener("pagehide", () => this.keepAll());
    document.addEventListener("visibilitychange", () => document.hidden && this.keepAll());
    addEventListener("beforeunload", (event) => {
      this.keepAll();
      if (this.isAtRisk || this.lacksData) event.preventDefault();
    });
  }

  /** Opens what this tab was showing, or else the link in the address, or else the page's own scene. */
  async start(): Promise<{ playing: boolean }> {
    const { session } = this;
    const visit = ofThisTab.read<Visit>(this.keyFor("visit"));
    const last = ofThisTab.read<Snapshot>(this.keyFor(visit?.entry ?? ""));
    // WebKit forgets the entry, and goes back to an older address, if that changes while a reload is under way.
    const here = ofThisTab.read<Snapshot>(this.keyFor(entryInHistory() ?? "")) ?? (wasReloaded() ? last : null);
    // A reload after `carom lab` has been given another scene is meant to show that.
    const isOutdated = !!visit && visit.digest !== this.givenDigest;
    const stored = isOutdated ? null : (here ?? (location.hash && !isFramed ? null : last));
    const hasResumed = !!stored && !(await session.resume(stored));
    const hasLink = !hasResumed && !(here && isOutdated) && (await this.followLink());
    if (!hasResumed && !hasLink) await this.openGiven();

    const isSameWork = hasResumed && last?.work.id === stored.work.id;
    session.inherit(ofThisTab.read(this.keyFor("steps")), isSameWork ? null : last);
    this.enter();
    return { playing: hasResumed ? stored.clock.playing : true };
  }

  /** The address stays plain until the scene is changed, or it is given a link here. */
  showAddress(address: string): void {
    if (!isFramed && hasAddress && address !== location.href) history.replaceState(history.state, "", address);
  }

  noteSaved(text: string): void {
    this.saved = text;
    this.keep();
  }

  /** Frames of one page share a tab's storage, and are told apart by their links. */
  private keyFor(name: string): string {
    const place = hasAddress ? location.pathname + (isFramed ? digest(location.hash) : "") : this.givenDigest;
    return `${place} ${name}`;
  }

  private get isAtRisk(): boolean {
    return !this.isKept && this.session.snapshot.work.isOwn && this.session.text !== this.saved;
  }

  private async openGiven(): Promise<void> {
    const refusal = await this.session.open(this.given, "scene");
    const [earlier] = this.shelf.scenes;
    if (refusal) throw new Error(refusal.text);
    if (!earlier || location.hash || isFramed || !hasAddress) return;
    notify(say("Your changes to “{title}” are kept, under Scenes.", { title: titleOf(earlier.title) }), {
      label: say("Open them"),
      take: () => void this.session.open(earlier, "scene").then((refused) => refused && notify(refused.text)),
    });
  }

  /** False if the address holds no link, or a broken one. */
  private async followLink(): Promise<boolean> {
    try {
      const link = await readLink(location.hash, this.lab);
      const refusal = link && (await this.session.open(link, say("The link's scene")));
      const remark = refusal?.text ?? link?.warning;
      if (remark) notify(remark);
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
    const stored = ofThisTab.read<Snapshot>(this.keyFor(entryInHistory() ?? ""));
    if (stored) await this.resumeOrReopen(stored);
    else if (!location.hash) await this.session.open(this.given, "scene");
    else if (location.href !== linkTo(snapshot)) await this.followLink();
    this.enter();
  }

  /** A run that cannot be made again still has its text, which must not be lost with it. */
  private async resumeOrReopen(stored: Snapshot): Promise<void> {
    const refusal = await this.session.resume(stored);
    if (!refusal) return;
    const { run, draft } = stored.work;
    const { text } = this.given;
    await this.session.open({ text, draft: draft ?? { text: run.text, base: text } }, "scene");
    notify(say("This run could not be restored, so its text is in the editor. {reason}", { reason: refusal.text }));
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
    if (isNew && hasAddress && !isFramed) history.pushState(null, "", plainAddress());
    this.enter();
  }

  private store(snapshot: Snapshot): void {
    if (!this.entry) return;
    const key = this.keyFor(this.entry);
    ofThisTab.remove(key); // an old snapshot would be worse than none
    const fits = snapshot.work.run.text.length < longestStored;
    const kept = fits ? this.writeInTab(key, snapshot) : null;
    this.lacksData = entriesOf(kept ?? {}).length < entriesOf(snapshot.view.data ?? {}).length;
    ofThisTab.write(this.keyFor("visit"), { digest: this.givenDigest, entry: this.entry } satisfies Visit);
    this.isKept = fits && this.shelf.keep(snapshot) && kept !== null;
  }

  /**
   * If need be the other entries make room, since they can do with their addresses, and then the largest data go.
   * Gives the data that were kept, or null if nothing was.
   */
  private writeInTab(key: string, snapshot: Snapshot): Data | null {
    const { view } = snapshot;
    if (ofThisTab.write(key, snapshot)) return view.data ?? {};
    for (const other of ofThisTab.keys(this.keyFor(""))) ofThisTab.remove(other);
    const sizeOf = (entry: unknown): number => JSON.stringify(entry).length;
    const entries = entriesOf(view.data ?? {}).sort((a, b) => sizeOf(a) - sizeOf(b));
    for (let count = entries.length; count >= 0; count--) {
      const data = Object.fromEntries(entries.slice(0, count));
      if (ofThisTab.write(key, { ...snapshot, view: { ...view, data } })) return data;
    }
    return null;
  }

  private keep(): void {
    // The browser may have moved to another entry, and not yet have said so.
    if (!this.entry || this.entry !== entryInHistory()) return;
    const { snapshot, text } = this.session;
    this.store(snapshot);
    this.showAddress((text === this.given.text && !location.hash ? null : linkTo(snapshot)) ?? plainAddress());
    part("unkept").hidden = !this.isAtRisk && !this.lacksData;
    setText(
      part("unkept"),
      this.isAtRisk
        ? say(
            "This browser cannot keep your changes: its storage is full or turned off, or the scene is too long. Use Save before you leave the page.",
          )
        : say("This browser has no room for all your measured data, kept runs or answers. A reload would lose some."),
    );
  }

  /** With as many of the steps as there is room for. They are long, so they are written only on leaving. */
  private keepAll(): void {
    if (!this.entry) return;
    this.store(this.session.snapshot);
    const [past, future] = [lightened(this.session.steps.past), lightened(this.session.steps.future)];
    ofThisTab.remove(this.keyFor("steps"));
    const room = Math.floor(longestStored / this.session.text.length);
    for (let count = Math.min(Math.max(past.length, future.length), room); count > 0; count >>= 1) {
      if (ofThisTab.write(this.keyFor("steps"), { past: past.slice(-count), future: future.slice(-count) })) return;
    }
  }
}
