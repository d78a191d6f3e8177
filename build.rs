//! Link settings for the shared library.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The neural model's threads and thread-local destructors can outlive a host's dlclose.
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
}
