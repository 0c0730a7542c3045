/** A number that stands for one of the program's own calls. */
export type Author = number;

export const NO_AUTHOR: Author = 0;

/** Remembers which call asked for each change, because the change is sent only later. A board has none. */
export interface Authorship {
  /** The author of whatever is changed now. */
  current(): Author;
  /** Gives the following changes to an earlier call. Without an author, they belong to the running call again. */
  actFor(author?: Author): void;
  /** The current author has set what this instruction writes. */
  noteChange(dataA: number): void;
  authorOf(dataA: number): Author;
}

export const authorOn = ({ authorship }: { authorship: Authorship | undefined }): Author =>
  authorship?.current() ?? NO_AUTHOR;
