const MAX_ANSWERS = 10_000;
/** The first id in an answer of the Responses API, or in the first event of its stream, is the response's own. */
const FIRST_ID = /"id"\s*:\s*"([^"\\]{1,256})"/;

/**
 * Remembers which account gave each recent answer that did not come from the first route, so that a call that
 * continues one goes to the account that holds it.
 */
export class Answers {
  /** By the answer's id, the oldest first. */
  readonly #accounts = new Map<string, string>();

  /** `start` is the start of the answer's body. */
  remember(start: string, account: string): void {
    const id = FIRST_ID.exec(start)?.[1];
    if (!id) return;
    // A part of a string would keep the whole body in memory, so the id is copied.
    this.#accounts.set(Buffer.from(id).toString(), account);
    if (this.#accounts.size > MAX_ANSWERS) this.#accounts.delete(this.#accounts.keys().next().value!);
  }

  accountOf(id: unknown): string | undefined {
    return typeof id === "string" ? this.#accounts.get(id) : undefined;
  }
}
