//! Tells `physlab-device` where this crate's sources are. It carries them, to build firmware with.

fn main() {
    let root = std::env::var("CARGO_MANIFEST_DIR").expect("run by cargo");
    // An absolute path, so that this runs again when the checkout moves.
    println!("cargo::rerun-if-changed={root}/build.rs");
    println!("cargo::metadata=root={root}");
}
