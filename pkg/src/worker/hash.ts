/** A file with its SHA-256, unless the page is not secure: then WebAssembly works that out, slowly. */
export interface Hashed {
  bytes: Uint8Array;
  sha256?: Uint8Array;
}

export async function hashed(bytes: Uint8Array<ArrayBuffer>): Promise<Hashed> {
  const digest = await (crypto as Partial<Crypto>).subtle?.digest("SHA-256", bytes);
  return { bytes, sha256: digest && new Uint8Array(digest) };
}
