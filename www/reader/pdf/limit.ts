// A few kilobytes of PDF can unpack to terabytes, and pdf.js goes on until the tab dies. It unpacks
// through the browser's stream, or else into one array that it doubles, so both are watched.

const LIMIT = 2 ** 29;

function check(bytes: unknown): void {
  if (typeof bytes !== "number" || bytes <= LIMIT) return;
  const refusal = `the PDF unpacks to more than ${LIMIT / 2 ** 20} MiB at once, which is the limit`;
  postMessage({ refusal });
  close();
  throw new RangeError(refusal);
}

globalThis.Uint8Array = new Proxy(Uint8Array, {
  construct(target, given: unknown[]) {
    check(given[0]);
    return Reflect.construct(target, given) as object;
  },
});

globalThis.DecompressionStream = new Proxy(DecompressionStream, {
  construct(target, [format]: [CompressionFormat]) {
    const { readable, writable } = new target(format);
    let bytes = 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        check((bytes += chunk.length));
        output.enqueue(chunk);
      },
    });
    return { readable: readable.pipeThrough(counter), writable };
  },
});

export {};
