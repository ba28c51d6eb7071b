import {bytesOf} from "../bytes.js";
import {type Call, DEVICE, QUEUE, type Reference} from "./messages.js";

/** Turns calls on a device and its objects into messages, in which objects go by number. */
export class Recorder {
  readonly #ids = new WeakMap<object, number>();
  #lastId = QUEUE;

  constructor(device: object, queue: object) {
    this.#ids.set(device, DEVICE).set(queue, QUEUE);
  }

  /** A new number, for this object or for an answer. */
  name(object?: object): number {
    if (object) this.#ids.set(object, this.#lastId + 1);
    return ++this.#lastId;
  }

  record(target: object, method: string, args: unknown[], result?: number): Call {
    const call: Call = [this.#ids.get(target)!, method, args.map((arg) => this.copy(arg))];
    if (result !== undefined) call.push(result);
    return call;
  }

  /** Plain data that holds what a value holds now, since callers reuse descriptors and arrays. */
  copy(value: unknown): unknown {
    if (typeof value === "function") throw new TypeError("WebGPU takes no function here");
    if (typeof value !== "object" || value === null) return value;
    const id = this.#ids.get(value);
    if (id !== undefined) return {$: id} satisfies Reference;
    // A typed array keeps its type, as offsets into it count elements.
    if (ArrayBuffer.isView(value) && !(value instanceof DataView)) {
      return new (value instanceof Uint8Array ? Uint8Array : typeOf(value))(value as Uint8Array);
    }
    if ("byteLength" in value) return bytesOf(value as AllowSharedBufferSource).slice();
    if (Symbol.iterator in value) {
      return Array.from(value as Iterable<unknown>, (item) => this.copy(item));
    }
    if (Object.prototype.toString.call(value).startsWith("[object GPU")) {
      throw new TypeError(`this ${value.constructor.name} belongs to another device`);
    }
    const members = Object.entries(value).filter(([, member]) => member !== undefined);
    return Object.fromEntries(members.map(([name, member]) => [name, this.copy(member)]));
  }
}

function typeOf(array: ArrayBufferView): Uint8ArrayConstructor {
  return array.constructor as Uint8ArrayConstructor;
}
