import type { Run } from "../protocol";

// The page's state, as plain data that is never changed in place.

/** Text that has been typed in the editor and not run. */
export interface Draft {
  text: string;
  /** The running scene's text when the draft last took in its changes. */
  base: string;
}

/** What the user has made. */
export interface Work {
  /** The same for as long as one scene is being worked on. */
  id: string;
  /** It has been changed since it was opened, so it may be nowhere else. */
  isOwn: boolean;
  /** Its changes are only to values, as by a slider: nothing has been built, asked or typed. */
  isTweak?: boolean;
  title: string;
  run: Run;
  draft: Draft | null;
}

/** Where the run has got to. */
export interface Clock {
  time: number;
  /** How far its future has been recorded. */
  latest: number;
  playing: boolean;
}

/** What the tools keep that is too large for a link, such as measurements. */
export type Data = Record<string, unknown>;

/** How it is looked at. */
export interface View {
  /** Multiplies the scene's own. */
  speed: number;
  ghost: boolean;
  /** What the Viewer and the tools save, as a link's parameters. */
  picture: string;
  data?: Data;
}

export interface Snapshot {
  work: Work;
  clock: Clock;
  view: View;
}

/** A scene at its start, as a file, a link or the shelf gives it. */
export interface Opening {
  text: string;
  draft?: Draft | null;
  view?: View;
  isOwn?: boolean;
  isTweak?: boolean;
}

export const speeds = [0.01, 0.1, 0.25, 0.5, 1, 2, 10, 100];

/** Without what is the user's own, such as a student's number and answers. Its names begin with "own-". */
export function forOthers(view: View): View {
  const isShared = ([name]: [string, unknown]): boolean => !name.startsWith("own-");
  const picture = new URLSearchParams([...new URLSearchParams(view.picture)].filter(isShared)).toString();
  return { ...view, picture, data: Object.fromEntries(Object.entries(view.data ?? {}).filter(isShared)) };
}

export const withoutData = (snapshot: Snapshot): Snapshot => ({
  ...snapshot,
  view: { ...snapshot.view, data: undefined },
});
