//! Records the flags that the peers are compiled with, so that a run can warn about slow ones.
//! Also tells `physlab-device` where this crate's sources are, which it carries.

use std::env;

fn main() {
    let root = env::var("CARGO_MANIFEST_DIR").expect("run by cargo");
    // An absolute path, so that this runs again when the checkout moves.
    println!("cargo::rerun-if-changed={root}/build.rs");
    println!("cargo::metadata=root={root}");

    // The variables from which the `cc` crate takes Box2D's flags.
    let target = env::var("TARGET").unwrap_or_default();
    let side = if env::var("HOST").is_ok_and(|host| host == target) {
        "HOST"
    } else {
        "TARGET"
    };
    let names = [
        "CFLAGS".to_owned(),
        format!("{side}_CFLAGS"),
        format!("CFLAGS_{}", target.replace('-', "_")),
        format!("CFLAGS_{target}"),
    ];
    for name in &names {
        println!("cargo::rerun-if-env-changed={name}");
    }
    let c_flags: Vec<String> = names
        .iter()
        .filter_map(|name| env::var(name).ok())
        .collect();
    let rust_flags = env::var("CARGO_ENCODED_RUSTFLAGS")
        .unwrap_or_default()
        .replace('\x1f', " ");
    println!("cargo::rustc-env=PEERS_C_FLAGS={}", c_flags.join(" "));
    println!("cargo::rustc-env=PEERS_RUST_FLAGS={rust_flags}");
    println!(
        "cargo::rustc-env=PEERS_OPT_LEVEL={}",
        env::var("OPT_LEVEL").unwrap_or_default()
    );
}
