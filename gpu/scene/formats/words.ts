import {checkCoordinate, placed, quote} from "../refusal.js";

const code = (character: string): number => character.charCodeAt(0);
const [LF, CR, SPACE, HASH, PLUS, MINUS, DOT, SLASH, ZERO, BACKSLASH, LOWER_E] = Array.from(
  "\n\r #+-./0\\e",
  code
);
const LOWER_CASE_BIT = 0x20;
const POWERS_OF_TEN = Array.from({length: 23}, (_, exponent) => Number(`1e${exponent}`));
const NOT_FINITE = /^[-+]?(nan|inf|\d\.#(ind|inf|[qs]nan))/i;
const decoder = new TextDecoder();

/**
 * Reads lines of words and numbers straight from bytes: a large mesh is longer than a string can
 * be. `#` starts a comment, and a backslash joins a line to the next.
 */
export class Words {
  offset = 0;

  constructor(readonly bytes: Uint8Array) {
    if (bytes[0] * bytes[1] === 0xff * 0xfe) {
      throw new Error("the text is UTF-16: save it as UTF-8 or ASCII");
    }
  }

  /** Moves to the next word on this line, if there is one. */
  more(): boolean {
    const {bytes} = this;
    for (let i = this.offset; i < bytes.length; i++) {
      const byte = bytes[i];
      if (byte <= SPACE && byte !== LF && byte !== CR) continue;
      this.offset = i;
      if (byte < BACKSLASH) return byte !== LF && byte !== CR && byte !== HASH;
      const skipped = this.#unusualBlankAt(i);
      if (skipped === 0) return true;
      i += skipped - 1;
    }
    this.offset = bytes.length;
    return false;
  }

  /** Moves to the next word, on whatever line, if there is one. */
  seek(): boolean {
    while (!this.more()) {
      if (this.offset === this.bytes.length) return false;
      this.endLine();
    }
    return true;
  }

  /** Moves past the end of this line, backslash or not. */
  endLine(): void {
    const {bytes} = this;
    let i = this.offset;
    while (i < bytes.length && bytes[i] !== LF && bytes[i] !== CR) i++;
    this.offset = Math.min(bytes.length, i + (bytes[i] === CR && bytes[i + 1] === LF ? 2 : 1));
  }

  /** Moves past the next word on this line if it is this one, in either case. */
  take(lowerCaseWord: string): boolean {
    if (!this.more()) return false;
    const {bytes, offset} = this;
    for (let i = 0; i < lowerCaseWord.length; i++) {
      const wanted = lowerCaseWord.charCodeAt(i) | LOWER_CASE_BIT;
      if ((bytes[offset + i] | LOWER_CASE_BIT) !== wanted) return false;
    }
    if (!this.#endsWord(offset + lowerCaseWord.length)) return false;
    this.offset += lowerCaseWord.length;
    return true;
  }

  /** Moves past a `/` that comes at once. */
  takeSlash(): boolean {
    if (this.bytes[this.offset] !== SLASH) return false;
    this.offset++;
    return true;
  }

  get atWordEnd(): boolean {
    return this.#endsWord(this.offset);
  }

  /** Moves past the words left on this line, and counts them. */
  skipWords(): number {
    let count = 0;
    for (; this.more(); count++) while (!this.#endsWord(++this.offset));
    return count;
  }

  /** The next word on this line, or "". */
  word(): string {
    if (!this.more()) return "";
    const start = this.offset;
    while (!this.#endsWord(++this.offset) || this.bytes[this.offset] === HASH);
    return decoder.decode(this.bytes.subarray(start, this.offset));
  }

  /** The rest of the line, as a name that may hold spaces. */
  rest(): string {
    this.more();
    const start = this.offset;
    this.endLine();
    while (this.offset > start && this.bytes[this.offset - 1] <= SPACE) this.offset--;
    return decoder.decode(this.bytes.subarray(start, this.offset)).replace(/\s+#(\s.*)?$/, "");
  }

  /** The next number on this line, which may be NaN. */
  number(): number {
    if (!this.more()) throw this.missing("a number");
    const {bytes} = this;
    let i = this.offset;
    const sign = bytes[i] === MINUS ? -1 : 1;
    if (bytes[i] === MINUS || bytes[i] === PLUS) i++;
    let [mantissa, digits, point] = [0, 0, -1];
    for (; i < bytes.length; i++) {
      const digit = bytes[i] - ZERO;
      if (digit >= 0 && digit <= 9) {
        mantissa = 10 * mantissa + digit;
        digits++;
      } else if (bytes[i] === DOT && point < 0) point = digits;
      else break;
    }
    let exponent = point < 0 ? 0 : point - digits;
    if ((bytes[i] | LOWER_CASE_BIT) === LOWER_E) {
      const direction = bytes[++i] === MINUS ? -1 : 1;
      if (bytes[i] === MINUS || bytes[i] === PLUS) i++;
      const start = i;
      let power = 0;
      for (; bytes[i] >= ZERO && bytes[i] <= ZERO + 9; i++) power = 10 * power + bytes[i] - ZERO;
      exponent += i > start ? direction * power : NaN;
    }
    const ends = bytes[i] === SLASH || (this.#endsWord(i) && bytes[i - 1] !== DOT);
    if (!ends || digits === 0 || digits > 30 || !(Math.abs(exponent) < POWERS_OF_TEN.length)) {
      return this.#unusualNumber();
    }
    this.offset = i;
    const scale = POWERS_OF_TEN[Math.abs(exponent)];
    return sign * (exponent < 0 ? mantissa / scale : mantissa * scale);
  }

  /** The next number on this line, which must fit a 32-bit float. */
  coordinate(): number {
    return checkCoordinate(this.number());
  }

  /** For a line that ends too soon, which at the end of the file means that it was cut off. */
  missing(what: string): Error {
    const {offset} = this;
    const last = !this.seek();
    this.offset = offset;
    return new Error(
      last ? `the file is truncated: it ends where ${what} should be` : `${what} is missing`
    );
  }

  /** The error, with this line's number before it. */
  placed(error: unknown): Error {
    const {bytes} = this;
    let line = 1;
    for (let i = 0; i < Math.min(this.offset, bytes.length - 1); i++) {
      if (bytes[i] === LF || (bytes[i] === CR && bytes[i + 1] !== LF)) line++;
    }
    return placed(`line ${line}`, error);
  }

  #unusualNumber(): number {
    const word = this.word();
    if (NOT_FINITE.test(word)) return /inf/i.test(word) ? Infinity : NaN;
    // Fortran writes a double's exponent with a D.
    const match = /^([-+]?(?:\d+\.?\d*|\.\d+))(?:[ed]([-+]?\d+))?$/i.exec(word);
    if (match) return Number(`${match[1]}e${match[2] ?? 0}`);
    if (/^[-+]?\d*,\d+(e[-+]?\d+)?$/i.test(word)) {
      throw new Error(`${quote(word)} has a decimal comma: export the file with decimal points`);
    }
    if (this.offset === this.bytes.length) throw this.missing(`the rest of ${quote(word)}`);
    throw new Error(`${quote(word)} is not a number`);
  }

  #endsWord(i: number): boolean {
    const byte = i < this.bytes.length ? this.bytes[i] : LF;
    return byte <= SPACE || byte === HASH || (byte >= BACKSLASH && this.#unusualBlankAt(i) > 0);
  }

  /** The length of a line continuation, a byte-order mark or a no-break space; otherwise 0. */
  #unusualBlankAt(start: number): number {
    const {bytes} = this;
    if (bytes[start] === 0xc2) return bytes[start + 1] === 0xa0 ? 2 : 0;
    if (bytes[start] === 0xef)
      return bytes[start + 1] === 0xbb && bytes[start + 2] === 0xbf ? 3 : 0;
    if (bytes[start] !== BACKSLASH) return 0;
    let i = start + 1;
    while (bytes[i] <= SPACE && bytes[i] !== LF && bytes[i] !== CR) i++;
    if (bytes[i] === CR && bytes[i + 1] === LF) i++;
    return bytes[i] === LF || bytes[i] === CR ? i + 1 - start : 0;
  }
}
