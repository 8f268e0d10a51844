//! Records the commit and the compiler, for `--version` and `run.json`.

use std::env;
use std::path::Path;
use std::process::Command;

fn output(program: &str, args: &[&str]) -> Option<String> {
    let output = Command::new(program).args(args).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}

fn commit() -> Option<String> {
    // A copy of the sources inside someone else's repository must not report that one's commit.
    output("git", &["ls-files", "--error-unmatch", "build.rs"])?;
    let branch = output("git", &["symbolic-ref", "-q", "HEAD"]);
    for name in ["HEAD", "logs/HEAD"].into_iter().chain(branch.as_deref()) {
        let path = output("git", &["rev-parse", "--git-path", name])?;
        if Path::new(&path).exists() {
            println!("cargo::rerun-if-changed={path}");
        }
    }
    output("git", &["rev-parse", "--short=12", "HEAD"])
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let unknown = || "unknown".to_owned();
    let rustc = env::var("RUSTC").unwrap_or_else(|_| "rustc".to_owned());
    let compiler = output(&rustc, &["--version"]).unwrap_or_else(unknown);
    let profile = env::var("PROFILE").unwrap_or_else(|_| unknown());
    println!(
        "cargo::rustc-env=PHYSLAB_COMMIT={}",
        commit().unwrap_or_else(unknown)
    );
    println!("cargo::rustc-env=PHYSLAB_COMPILER={compiler}");
    println!("cargo::rustc-env=PHYSLAB_PROFILE={profile}");
}
