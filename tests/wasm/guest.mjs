// Loads a module that was built for bare WebAssembly, and passes data to the C ABI as a C compiler would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const PAGE_BYTES = 65536;

/** It is given no imports, so a module that needed any would not load. */
export function load(name) {
  return new WebAssembly.Instance(new WebAssembly.Module(readFileSync(`${process.env.BUILT}/${name}`)))
    .exports;
}

export class Guest {
  wily = load("wily.wasm");
  /** Wily uses only the pages that it has added itself, so this one is the host's. */
  #free = this.wily.memory.grow(1) * PAGE_BYTES;

  /** A view ends whenever the memory grows. */
  get view() {
    return new DataView(this.wily.memory.buffer);
  }

  room(bytes = 64) {
    const address = this.#free;
    this.#free += Math.ceil(bytes / 8) * 8;
    return address;
  }

  /** An array of `WilyText`. One is also how a struct is passed by value. */
  texts(...strings) {
    const array = this.room(8 * strings.length);
    strings.forEach((string, index) => {
      const bytes = Buffer.from(string);
      const data = this.room(bytes.length);
      new Uint8Array(this.wily.memory.buffer).set(bytes, data);
      this.view.setUint32(array + 8 * index, data, true);
      this.view.setUint32(array + 8 * index + 4, bytes.length, true);
    });
    return array;
  }

  word(address) {
    return this.view.getUint32(address, true);
  }

  id(address) {
    return this.view.getBigUint64(address, true);
  }

  /** A copy of a `WilyBytes` or a `WilyText`. */
  bytes(address) {
    const data = this.word(address);
    return Buffer.from(this.wily.memory.buffer.slice(data, data + this.word(address + 4)));
  }

  get error() {
    const text = this.room();
    this.wily.wily_error_text(text);
    return this.bytes(text).toString();
  }

  call(name, ...parameters) {
    if (this.wily[name](...parameters) !== 0) assert.fail(`${name}: ${this.error}`);
  }

  /** Adds a last parameter, for the result, and returns its address. */
  fetch(name, ...parameters) {
    const out = this.room();
    this.call(name, ...parameters, out);
    return out;
  }
}
