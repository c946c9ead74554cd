import type { Opening, Snapshot } from "./snapshot";
import { digest, lasting } from "./storage";

export interface Shelved extends Opening {
  key: string;
  title: string;
  /** In milliseconds since 1970. */
  changed: number;
}

const mostShelved = 50;

/**
 * The scenes that the user has changed, for all tabs and later visits. Each is filed under its own content, so a tab
 * replaces only the very version that it was showing, and never another tab's changes.
 */
export class Shelf {
  /** By the work's id. */
  private readonly keys = new Map<string, string>();

  /** The newest first, but tweaks after all the rest, so that they cannot crowd out a lesson. */
  get scenes(): Shelved[] {
    const all = lasting.keys("scene.").flatMap((key) => lasting.read<Shelved>(key) ?? []);
    return all.sort((a, b) => Number(!!a.isTweak) - Number(!!b.isTweak) || b.changed - a.changed);
  }

  keyOf({ work }: Snapshot): string | undefined {
    return this.keys.get(work.id);
  }

  /** False if it needed keeping, and could not be kept. */
  keep({ work: { id, isOwn, isTweak, title, run, draft }, view }: Snapshot): boolean {
    const old = this.keys.get(id);
    const key = isOwn ? `scene.${digest(run.text + (draft?.text ?? ""))}` : undefined;
    if (key) {
      const changed = lasting.read<Shelved>(key)?.changed ?? Date.now();
      const scene: Shelved = {
        key,
        title,
        changed,
        text: run.text,
        draft,
        view: { ...view, data: undefined },
        isOwn,
        isTweak,
      };
      if (!lasting.write(key, scene)) return false;
      this.keys.set(id, key);
    } else {
      this.keys.delete(id);
    }
    if (old && old !== key) this.remove(old);
    if (key && !old)
      for (const last of this.scenes.filter((other) => other.key !== key).slice(mostShelved - 1)) this.remove(last.key);
    return true;
  }

  remove(key: string): void {
    lasting.remove(key);
  }
}
