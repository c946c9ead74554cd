const prefix = "carom.";

/** JSON in one of the browser's stores, which may be full or forbidden: even naming it can throw. */
class Store {
  constructor(private readonly open: () => Storage) {}

  read<Value>(key: string): Value | null {
    return this.attempt((storage) => JSON.parse(storage.getItem(prefix + key) ?? "null") as Value | null, null);
  }

  /** False if it was not stored. */
  write(key: string, value: unknown): boolean {
    return this.attempt((storage) => (storage.setItem(prefix + key, JSON.stringify(value)), true), false);
  }

  remove(key: string): void {
    this.attempt((storage) => storage.removeItem(prefix + key), undefined);
  }

  keys(start: string): string[] {
    const all = this.attempt((storage) => Object.keys(storage), []);
    return all.filter((key) => key.startsWith(prefix + start)).map((key) => key.slice(prefix.length));
  }

  private attempt<Result>(use: (storage: Storage) => Result, otherwise: Result): Result {
    try {
      return use(this.open());
    } catch {
      return otherwise;
    }
  }
}

/** Shared by all tabs, and kept when they close. */
export const lasting = new Store(() => localStorage);
/** This tab's alone. */
export const ofThisTab = new Store(() => sessionStorage);

export const freshId = (): string => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** A short name for a text: its length and its FNV-1a hash. */
export function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return `${text.length}-${hash >>> 0}`;
}
