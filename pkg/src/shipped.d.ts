// The build writes this module, with a `new URL` for each file of the models that ship. A bundler
// sees those, and copies the files under names of its own.
declare module "definienda-model" {
  export function shippedFiles(
    locate: (url: URL) => string,
  ): Record<"default" | "light", Record<string, string> & { "manifest.json": string }>;
}
