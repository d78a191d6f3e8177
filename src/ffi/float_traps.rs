//! Hosts such as SBCL call with floating-point traps on, and would die of an infinity or a NaN.

use std::ffi::c_int;

/// Room for any platform's `fenv_t`, which the libc crate does not declare.
#[repr(C, align(16))]
struct Environment([u8; 128]);

unsafe extern "C" {
    fn feholdexcept(saved: *mut Environment) -> c_int;
    fn fesetround(mode: c_int) -> c_int;
    fn fesetenv(saved: *const Environment) -> c_int;
}

/// `FE_TONEAREST` everywhere that Rust has a standard library.
const TO_NEAREST: c_int = 0;

/// Runs `work` with traps off and default rounding, then restores the host's modes and flags.
pub(super) fn masked<Output>(work: impl FnOnce() -> Output) -> Output {
    let mut saved = Environment([0; 128]);
    // SAFETY: `saved` is larger than `fenv_t`, and these modes are the ones that Rust code assumes.
    unsafe {
        feholdexcept(&mut saved);
        fesetround(TO_NEAREST);
    }
    // Keeps the compiler from moving arithmetic out of the masked stretch.
    let output = std::hint::black_box(std::hint::black_box(work)());
    // SAFETY: `saved` holds what `feholdexcept` wrote.
    unsafe { fesetenv(&saved) };
    output
}
