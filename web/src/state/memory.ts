import type { Data } from "./snapshot";

/** A part of the view, as parameters of a link. */
export interface Remembered {
  /** Writes only what differs from a scene that has just been opened, since a short link makes a clear QR code. */
  save(view: URLSearchParams): void;
  /** Called whenever a scene has been opened. Any parameter may be missing or damaged; a fresh scene has none. */
  restore(view: URLSearchParams, data: Data): void;
}

/** All the parts of the view, in the order in which they were added. */
export class Memory {
  private readonly parts: Remembered[] = [];

  add(part: Remembered): void {
    this.parts.push(part);
  }

  save(): string {
    const view = new URLSearchParams();
    for (const part of this.parts) part.save(view);
    return view.toString();
  }

  restore(picture: string, data: Data = {}): void {
    const view = new URLSearchParams(picture);
    for (const part of this.parts) {
      try {
        part.restore(view, data);
      } catch (error) {
        reportError(error); // one part's fault must not keep the scene from opening, or the rest from being saved
      }
    }
  }
}
