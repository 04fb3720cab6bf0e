// A generator does no work until it is read, so `retry` reads its first item inside the attempt.

type AnyGenerator = Generator<unknown, unknown, unknown> | AsyncGenerator<unknown, unknown, unknown>;

/** Runs a generator up to its first item, and returns one that gives that item and the rest. Other values pass. */
export async function startGenerator<T>(value: T): Promise<T> {
  const kind = Object.prototype.toString.call(value);
  if (kind !== "[object AsyncGenerator]" && kind !== "[object Generator]") return value;
  const generator = value as AnyGenerator;
  const first = generator.next();
  await first;

  let firstIsUnread = true;
  const methods = {
    next(input: unknown): unknown {
      const result = firstIsUnread ? first : generator.next(input);
      firstIsUnread = false;
      return result;
    },
    return(result: unknown): unknown {
      firstIsUnread = false;
      return generator.return(result);
    },
    throw(error: unknown): unknown {
      firstIsUnread = false;
      return generator.throw(error);
    },
  };
  // The prototype supplies the iterator symbol and the helpers, such as `map`.
  return Object.assign(Object.create(generator) as T & object, methods);
}

/** Lets `for await` read the generator that a promise gives, with no `await` of its own. */
export function iterableWhenReady<T>(promise: Promise<T>): Promise<T> {
  async function* items(): AsyncGenerator<unknown> {
    yield* (await promise) as AsyncIterable<unknown>;
  }
  return Object.defineProperty(promise, Symbol.asyncIterator, { value: items });
}
