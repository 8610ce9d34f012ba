//! prose.wasm. It is as large as a model's runtime, so a worker fetches it apart from that, and only when asked about
//! markup or sentences. pkg/src/worker/wasm.d.ts declares the same in TypeScript.

#![cfg(target_family = "wasm")]

mod outline;
mod source;
