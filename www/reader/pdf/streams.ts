// pdf.js gets the text for a search with `for await` over a stream, which WebKit may lack.

async function* chunksOf<T>(this: ReadableStream<T>): AsyncGenerator<T> {
  const reader = this.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.releaseLock();
  }
}

if (!Reflect.has(ReadableStream.prototype, Symbol.asyncIterator)) {
  Reflect.set(ReadableStream.prototype, Symbol.asyncIterator, chunksOf);
}

export {};
