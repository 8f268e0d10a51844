//! Failures of the chip and of the connection, made by the small images in `tests/images`.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs, thread};

use super::M4F;
use crate::support::{Desk, Said, number};

/// The folder of the built images. They are made as the manual tells users to make their own.
static IMAGES: LazyLock<PathBuf> = LazyLock::new(|| {
    let desk = Desk::new();
    desk.ok("firmware --chip STM32F405RG --rust-target thumbv7em-none-eabihf --project mine");
    let (main, programs) = (desk.path("mine/src/main.rs"), desk.path("mine/src/bin"));
    fs::create_dir(&programs).unwrap();
    let stock = fs::read_to_string(&main).unwrap();
    fs::write(
        programs.join("sources.in"),
        stock
            .lines()
            .find(|line| line.starts_with("const SOURCES"))
            .unwrap(),
    )
    .unwrap();
    fs::remove_file(main).unwrap();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/images")).unwrap() {
        let entry = entry.unwrap();
        fs::copy(entry.path(), programs.join(entry.file_name())).unwrap();
    }
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join("test-images");
    let mut cargo = Command::new("cargo");
    Said::by(
        cargo
            .args(["build", "--release", "--target-dir"])
            .arg(&built)
            .current_dir(desk.path("mine")),
        0,
    );
    built.join("thumbv7em-none-eabihf/release")
});

/// A `PATH` on which the program `name` is a shell script.
fn path_with_script(desk: &Desk, name: &str, script: &str) -> OsString {
    let folder = desk.path("bin");
    fs::create_dir(&folder).unwrap();
    // Copied by another process: a file that this one has open for writing could not be run.
    fs::write(folder.join("script"), format!("#!/bin/sh\n{script}\n")).unwrap();
    Said::by(
        Command::new("cp")
            .args(["script", name])
            .current_dir(&folder),
        0,
    );
    fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    let path = env::var_os("PATH").unwrap();
    env::join_paths([folder].into_iter().chain(env::split_paths(&path))).unwrap()
}

/// A run whose emulators note their process ids as they start.
fn watched(desk: &Desk, sweep: &str) -> Command {
    let path = env::var_os("PATH").unwrap();
    let mut candidates = env::split_paths(&path).map(|folder| folder.join("qemu-system-arm"));
    let qemu = candidates
        .find(|file| file.exists())
        .expect("QEMU is installed; see ci/setup-devices");
    let script = format!("echo $$ >> emulators\nexec '{}' \"$@\"", qemu.display());
    let mut command = desk.command(&format!("run {sweep} --samples 1 --out out"));
    command.env("PATH", path_with_script(desk, "qemu-system-arm", &script));
    command
}

fn emulators(desk: &Desk) -> Vec<String> {
    fs::read_to_string(desk.path("emulators"))
        .unwrap()
        .lines()
        .map(str::to_owned)
        .collect()
}

fn assert_no_emulator_is_left(desk: &Desk) {
    let is_running = |id: &String| {
        fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
    };
    // The kernel ends an orphan a moment after its parent.
    for _ in 0..600 {
        if !emulators(desk).iter().any(is_running) {
            return;
        }
        thread::sleep(Duration::from_millis(50));
    }
    panic!("one of {:?} is still running", emulators(desk));
}

fn run_image(desk: &Desk, image: &str, sweep: &str, exit: i32) -> Said {
    let said = Said::by(
        watched(desk, sweep)
            .arg("--firmware")
            .arg(IMAGES.join(image)),
        exit,
    );
    assert_no_emulator_is_left(desk);
    said
}

fn assert_reports(image: &str, flags: &str, causes: &[&str]) {
    let desk = Desk::new();
    desk.ball("steps: 5");
    let said = run_image(
        &desk,
        image,
        &format!("ball.ron --layout aos --target host,{M4F} {flags}"),
        3,
    );
    assert_eq!(desk.summary("status"), ["ok", "error"]);
    for cause in causes {
        assert!(
            said.err.contains(cause) && desk.summary("note")[1].contains(cause),
            "{}",
            said.err
        );
    }
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_panic_is_reported_with_its_message_and_place() {
    assert_reports("panic", "", &["panicked: the answer is 42", "panic.rs:10"]);
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_hard_fault_is_reported_with_its_address() {
    assert_reports("hard_fault", "", &["HardFault at address 0x08000"]);
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_stack_overflow_is_told_from_other_faults() {
    assert_reports("stack_overflow", "", &["stack overflow", "8192 bytes"]);
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_lock_up_is_reported() {
    assert_reports("lock_up", "", &["locked up"]);
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_hang_ends_at_the_timeout() {
    assert_reports("hang", "--timeout 1", &["hung", "0x08000", "--timeout"]);
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_chip_on_which_nothing_counts_is_an_error() {
    assert_reports("no_counter", "", &["no counter"]);
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn an_image_of_other_sources_is_refused() {
    assert_reports("other_sources", "", &["another physlab"]);
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_fault_in_one_case_spares_those_before_and_after_it() {
    let desk = Desk::new();
    desk.ball(r#"params: { "steps": 1 }, steps: "$steps""#);
    run_image(
        &desk,
        "quirky",
        &format!("ball.ron --set steps=5,50000,6 --layout aos --target {M4F}"),
        3,
    )
    .saying("worn out");
    assert_eq!(desk.summary("status"), ["ok", "error", "ok"]);
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_users_image_counts_with_its_own_counter_and_skips_the_layouts_it_lacks() {
    let desk = Desk::new();
    run_image(
        &desk,
        "quirky",
        &format!("free-fall --set count=200 --steps 400 --layout aos,soa --target {M4F}"),
        0,
    );
    assert_eq!(desk.summary("status"), ["ok", "skipped"]);
    // The counter wraps every 3.1 million instructions, which is over a hundred steps. A step
    // that mishandled a wrap would cost nothing, or millions.
    let costs: Vec<_> = desk
        .rows("out/steps.csv")
        .iter()
        .skip(1)
        .map(|row| number(row, "time"))
        .collect();
    assert!(costs.iter().sum::<f64>() > 7e6);
    assert!(
        costs
            .iter()
            .all(|cost| (0.5..2.0).contains(&(cost / costs[0]))),
        "{costs:?}"
    );
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn other_bits_than_the_hosts_are_traced_to_a_step_and_a_body() {
    let desk = Desk::new();
    // Until the push nothing moves, so there is nothing to round.
    let scenario = r#"Scenario(steps: 20, world: (gravity: (0, 0), sleep: false),
        bodies: [Grid(count: 3, columns: 3, spacing: 4, body: (name: "balls", shape: Circle(radius: 0.5), mass: 1))],
        actions: [At(step: 7, action: Impulse(on: "balls[1]", impulse: (0.7, 0.3)))])"#;
    fs::write(desk.path("push.ron"), scenario).unwrap();
    run_image(
        &desk,
        "quirky",
        &format!("push.ron --layout aos --target host,{M4F}"),
        1,
    )
    .saying("at step 8, in body balls[1]");
}

/// Starts a short case, an endless one and another short one, and returns once the first is saved.
fn in_an_endless_case(desk: &Desk, flags: &str) -> (Child, impl Read) {
    // Removing the ball twice makes each case end with a warning.
    let actions = r#"actions: [Every(steps: 1, until: 2, action: Remove("ball"))]"#;
    desk.ball(&format!(
        r#"params: {{ "steps": 5 }}, steps: "$steps", {actions}"#
    ));
    let mut command = watched(
        desk,
        &format!("ball.ron --set steps=5,1000000,6 --layout aos --target {M4F} {flags}"),
    );
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stderr = BufReader::new(child.stderr.take().unwrap());
    assert!(
        (&mut stderr)
            .lines()
            .any(|line| line.unwrap().contains("refused"))
    );
    (child, stderr)
}

fn signal(name: &str, process: &str) {
    Said::by(
        Command::new("sh").args(["-c", &format!("kill -{name} {process}")]),
        0,
    );
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_killed_or_frozen_emulator_costs_one_case() {
    for (name, cause) in [("KILL", "exited"), ("STOP", "stopped answering")] {
        let desk = Desk::new();
        let (mut physlab, stderr) = in_an_endless_case(&desk, "--timeout 3");
        signal(name, &emulators(&desk)[0]);
        let stderr = std::io::read_to_string(stderr).unwrap();
        assert_eq!(physlab.wait().unwrap().code(), Some(3));
        assert!(stderr.contains(cause), "{stderr}");
        assert_eq!(desk.summary("status"), ["ok", "error", "ok"]);
        assert_no_emulator_is_left(&desk);
    }
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_damaged_image_in_the_cache_is_built_again() {
    let desk = Desk::new();
    let line = "firmware --chip STM32F405RG --rust-target thumbv7em-none-eabihf";
    let good = desk.ok(line).out;
    // A cache of its own, whose cargo copies the image that the other tests share.
    let built = "target/thumbv7em-none-eabihf/release";
    let cargo = format!("mkdir -p {built} && cp '{}' {built}/image", good.trim());
    let path = path_with_script(&desk, "cargo", &cargo);
    let get = || {
        let mut command = desk.command(line);
        command.env("XDG_CACHE_HOME", desk.path("cache"));
        Said::by(command.env("PATH", &path), 0)
    };
    let cached = get().saying("building").out;
    assert!(!get().err.contains("building"));
    let mut bytes = fs::read(cached.trim()).unwrap();
    bytes[20_000] ^= 1;
    fs::write(cached.trim(), bytes).unwrap();
    get().saying("building");
    assert!(fs::read(cached.trim()).unwrap() == fs::read(good.trim()).unwrap());
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn no_emulator_outlives_an_interrupted_or_killed_run() {
    for (name, code) in [("INT", Some(130)), ("KILL", None)] {
        let desk = Desk::new();
        let (mut physlab, _stderr) = in_an_endless_case(&desk, "");
        signal(name, &physlab.id().to_string());
        assert_eq!(physlab.wait().unwrap().code(), code);
        assert_no_emulator_is_left(&desk);
    }
}
