import { fieldsOf, type Fields } from "../json.js";

const MAX_IDS = 10_000;
/** The first id in an answer of the Responses API, or in the first event of its stream, is the response's own. */
const FIRST_ID = /"id"\s*:\s*"([^"\\]{1,256})"/;
const REASONING_ID = /"id"\s*:\s*"(rs_[\w-]{1,253})"/;

/**
 * Remembers which account gave each recent answer that did not come from the first route, so that a call that
 * continues one goes to the account that holds it.
 */
export class Answers {
  /** By an id in the answer, the oldest first. */
  readonly #accounts = new Map<string, string>();

  /** `start` is the start of the answer's body. */
  remember(start: string, account: string): void {
    for (const pattern of [FIRST_ID, REASONING_ID]) {
      const id = pattern.exec(start)?.[1];
      if (!id) continue;
      // A part of a string would keep the whole body in memory, so the id is copied.
      this.#accounts.set(Buffer.from(id).toString(), account);
      if (this.#accounts.size > MAX_IDS) this.#accounts.delete(this.#accounts.keys().next().value!);
    }
  }

  /** The accounts that gave the answer that a request continues, and the items that it sends back. */
  accountsReferredTo({ previous_response_id: previousId, input }: Fields): string[] {
    const itemIds = Array.isArray(input) ? input.map((item) => fieldsOf(item).id) : [];
    const ids = [previousId, ...itemIds].filter((id) => typeof id === "string");
    return ids.flatMap((id) => this.#accounts.get(id) ?? []);
  }
}
