import { Readable } from "node:stream";

/** The body of a response whose start has been read. */
export interface BodySource {
  /** The text, if all of it has arrived. */
  wholeText?(): string | undefined;
  stream(): ReadableStream<Uint8Array>;
}

/** Node's types declare a response's members as fields, which a subclass may not replace with accessors. */
const NativeResponse: new () => object = Response;

/**
 * Hands on a response whose body we have begun to read. A native one around a new stream would be
 * much of our cost on a success, and could take neither the URL nor a status above 599.
 */
export class ReleasedResponse extends NativeResponse implements Response {
  readonly #original: Response;
  readonly #headers: Headers;
  #source: BodySource;
  #stream?: ReadableStream<Uint8Array>;
  /** `text` took the body without going through the stream. */
  #taken = false;

  constructor(original: Response, headers: Headers, source: BodySource) {
    super();
    this.#original = original;
    this.#headers = headers;
    this.#source = source;
  }

  get headers(): Headers {
    return this.#headers;
  }
  get ok(): boolean {
    return this.#original.ok;
  }
  get redirected(): boolean {
    return this.#original.redirected;
  }
  get status(): number {
    return this.#original.status;
  }
  get statusText(): string {
    return this.#original.statusText;
  }
  get type(): Response["type"] {
    return this.#original.type;
  }
  get url(): string {
    return this.#original.url;
  }

  get body(): ReadableStream<Uint8Array> {
    this.#stream ??= this.#source.stream();
    if (this.#taken && !this.#stream.locked) this.#stream.getReader();
    return this.#stream;
  }

  get bodyUsed(): boolean {
    return this.#taken || (this.#stream !== undefined && Readable.isDisturbed(this.#stream as never));
  }

  async text(): Promise<string> {
    const whole = this.bodyUsed || this.#stream?.locked ? undefined : this.#source.wholeText?.();
    if (whole === undefined) return this.#native().text();
    this.#taken = true;
    return whole;
  }

  async json(): Promise<unknown> {
    return JSON.parse(await this.text());
  }
  async arrayBuffer(): Promise<ArrayBuffer> {
    return this.#native().arrayBuffer();
  }
  async bytes(): Promise<Uint8Array> {
    return new Uint8Array(await this.arrayBuffer());
  }
  async blob(): Promise<Blob> {
    return this.#native().blob();
  }
  async formData(): Promise<FormData> {
    return this.#native().formData();
  }

  clone(): Response {
    if (this.bodyUsed) throw new TypeError("the body has already been read");
    const [ours, theirs] = this.body.tee();
    this.#source = { stream: () => ours };
    this.#stream = ours;
    return new ReleasedResponse(this.#original, this.#headers, { stream: () => theirs });
  }

  #native(): Response {
    return new Response(this.body, { headers: this.#headers });
  }
}
