//! The checks of the CPU kernels as a WebAssembly module of their own, for kernels.test.js.

#![cfg(target_family = "wasm")]

#[path = "../../src/kernels"]
#[expect(dead_code, reason = "the checks use a part of each module")]
mod kernels {
    mod packed;
    pub mod cpu {
        mod attention;
        mod bytes;
        mod format;
        mod isa;
        mod lanes;
        mod linear;
        mod math;
        mod product;
        mod strips;
        mod threads;
        mod tile;
        pub mod variants;
        mod view;
    }
}

/// Traps if a check fails.
#[unsafe(no_mangle)]
extern "C" fn check() {
    kernels::cpu::variants::every_instruction_set_multiplies();
    kernels::cpu::variants::every_instruction_set_attends();
}
