//! Libraries that crash, hang, exit and print, and the lab that must outlive them.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::library::build;
use crate::support::{Desk, Said, has, near, number};

const THREE: &str = "fall.ron --set count=1,2,3 --engine ./libguest.so";
const FALL: &str = r#"Scenario(
    params: {"count": 9},
    steps: 20,
    world: (broadphase: Off),
    bodies: [Grid(count: "$count", columns: 3, spacing: 2, body: (shape: Circle(radius: 0.5)))],
)"#;
const INCLUDES: (&str, &str) = (
    "#include <math.h>",
    "#define _GNU_SOURCE\n#include <math.h>\n#include <signal.h>\n#include <stdio.h>\n#include <unistd.h>",
);
/// Starts a second process, gives the ids of both, and never returns.
const HANG: &str = r#"int child = fork();
    if (child) { FILE *f = fopen("draft", "w"); fprintf(f, "%d %d", getpid(), child); fclose(f); rename("draft", "ids"); }
    for (;;) pause();"#;

/// A desk whose `libguest.so` does `deed` in the seventh step of each world for which `when` holds.
fn desk_with(when: &str, deed: &str) -> Desk {
    let desk = Desk::new();
    desk.write("fall.ron", FALL);
    let step = format!("if (++world->steps == 7 && ({when})) {{ {deed} }}\nuint32_t substeps =");
    let edits = [
        INCLUDES,
        ("uint32_t slots,", "uint32_t steps, slots,"),
        ("uint32_t substeps =", &step),
    ];
    build(&desk, "guest", &edits, "");
    desk
}

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "{what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn assert_none_is_left(desk: &Desk) {
    for id in desk.read("ids").split(' ') {
        // In a container nobody may collect an orphan that has ended.
        let lives =
            || fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|it| !it.contains(") Z "));
        wait_until("a process is left", || !lives());
    }
}

#[test]
fn a_crash_a_hang_and_an_exit_fail_only_the_middle_case() {
    for (deed, words) in [
        ("*(volatile int *)0 = 1;", "SIGSEGV"),
        ("abort();", "SIGABRT"),
        ("raise(SIGTERM);", "SIGTERM"),
        ("if (!fork()) for (;;) pause(); raise(SIGKILL);", "SIGKILL"),
        ("exit(0);", "exited with status 0"),
        ("_exit(5);", "exited with status 5"),
        (HANG, "silent for 2.0 s"),
    ] {
        let desk = desk_with("world->living == 2", deed);
        let said = desk.expect(3, &format!("run {THREE} --samples 3 --timeout 2 --out o"));
        assert_eq!(
            desk.column("o/summary.csv", "status"),
            ["ok", "error", "ok"]
        );
        for words in [
            "fall/count=2/engine=mine",
            "`physlab_step`, at step 7",
            words,
        ] {
            has(&said.err, words);
        }
        if deed == HANG {
            assert_none_is_left(&desk);
        }
    }
}

#[test]
fn a_crash_in_a_late_sample_is_placed_and_a_resumed_run_plays_that_case_again() {
    let desk = desk_with(
        "world->living == 2",
        "static int worlds; if (++worlds == 5) abort();",
    );
    let line = format!("run {THREE} --samples 4 --out o");
    for line in [line.clone(), format!("{line} --resume")] {
        has(&desk.expect(3, &line).err, "`physlab_step`, at step 7");
        assert_eq!(
            desk.column("o/summary.csv", "status"),
            ["ok", "error", "ok"]
        );
    }
    build(&desk, "guest", &[], "");
    desk.ok(&format!("{line} --resume"));
    assert_eq!(desk.column("o/summary.csv", "status"), ["ok"; 3]);
}

#[test]
fn a_fault_outside_a_step_names_its_call() {
    let desk = Desk::new();
    desk.write("fall.ron", FALL);
    let loading =
        |deed| format!("__attribute__((constructor)) static void first(void) {{ {deed} }}");
    for (edit, extra, words) in [
        (
            ("", ""),
            loading("exit(0);"),
            "status 0 while it was being loaded",
        ),
        (
            ("", ""),
            loading("for (;;) pause();"),
            "hung while it was being loaded",
        ),
        (
            ("engine->name =", "abort(); engine->name ="),
            String::new(),
            "in `physlab_describe`",
        ),
        (
            ("world->living++;", "abort();"),
            String::new(),
            "in `physlab_insert`, before step 1",
        ),
        (
            ("free(world);", "abort();"),
            String::new(),
            "in `physlab_destroy`, at step 20",
        ),
    ] {
        let edits = [INCLUDES, edit];
        build(
            &desk,
            "guest",
            &edits[..if extra.is_empty() { 2 } else { 1 }],
            &extra,
        );
        let line = "run fall.ron --engine ./libguest.so,physlab --layout soa --samples 1";
        has(
            &desk
                .expect(3, &format!("{line} --timeout 2 --force --out o"))
                .err,
            words,
        );
        assert_eq!(desk.column("o/summary.csv", "status"), ["error", "ok"]);
    }
}

#[test]
fn conform_view_and_ab_go_on() {
    let desk = desk_with("world->living <= 2", "abort();");
    let said = desk.expect(
        3,
        "conform motion --engine ./libguest.so,physlab --no-replays",
    );
    has(&said.out, "SIGABRT");
    has(&said.out, " ok");
    has(
        &desk.expect(3, &format!("view {THREE} --out page.html")).err,
        "at step 7",
    );
    assert!(desk.path("page.html").exists());

    build(&desk, "base", &[], "");
    let said = desk.expect(
        3,
        &format!("ab ./libbase.so {THREE} --gate hash --budget 0.1 --out o"),
    );
    has(&said.err, "`physlab_step`, at step 7");
    assert_eq!(
        desk.column("o/summary.csv", "status"),
        ["error", "error", "ok"]
    );
}

#[test]
fn no_process_outlives_a_lab_that_is_interrupted_or_killed() {
    let interrupt = |lab: &mut Child| {
        let kill = format!("kill -INT {}", lab.id());
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(lab.wait().unwrap().code(), Some(130));
    };
    let kill = |lab: &mut Child| lab.kill().unwrap();
    for end in [interrupt, kill] as [fn(&mut Child); 2] {
        let desk = desk_with("true", HANG);
        let mut command = desk.command(&format!("run {THREE} --out o"));
        let command = command.env("TMPDIR", desk.path("")).stdout(Stdio::null());
        let mut lab = command.stderr(Stdio::null()).spawn().unwrap();
        wait_until("the library never ran", || desk.path("ids").exists());
        end(&mut lab);
        lab.wait().unwrap();
        assert_none_is_left(&desk);
    }
}

#[test]
fn what_a_library_prints_is_shown_and_taken_for_no_reply() {
    let deed = r#"printf("physlab-ab {\"is\":\"done\"}\n\xff no line break"); fflush(stdout);"#;
    let desk = desk_with("true", deed);
    let output = desk
        .command(&format!("run {THREE} --samples 3 --json --out o"))
        .output()
        .unwrap();
    has(&String::from_utf8_lossy(&output.stderr), "no line break");
    serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap();
    assert_eq!(desk.column("o/summary.csv", "status"), ["ok"; 3]);
}

#[test]
fn a_library_built_with_the_released_header_plays_without_phases() {
    let desk = Desk::new();
    desk.write("fall.ron", FALL);
    let source = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/header-5bc2be0/starter.c"
    );
    Said::by(
        desk.program("cc")
            .args(["-shared", "-fPIC", source, "-lm", "-o", "libguest.so"]),
        0,
    );
    desk.ok(&format!("run {THREE} --samples 1 --out o"));
    assert_eq!(desk.column("o/summary.csv", "status"), ["ok"; 3]);
    assert!(!desk.rows("o/steps.csv")[0].contains_key("solve"));

    desk.write(
        "belt.ron",
        "Scenario(steps: 1, bodies: [Body(shape: Circle(radius: 1), surface_speed: 1)])",
    );
    desk.command("run belt.ron --engine ./libguest.so --samples 1 --out p")
        .output()
        .unwrap();
    assert_eq!(
        desk.column("p/summary.csv", "note"),
        ["it does not support surface speed"]
    );
}

const PHASES: &str = "
    void spin(int rounds) { for (volatile int round = 0; round < rounds; round++) {} }
    physlab_result physlab_step_in_phases(physlab_world *world, physlab_phase_visitor *enter, void *context) {
        enter(context, PHYSLAB_PHASE_SOLVE);
        spin(30000);
        enter(context, PHYSLAB_PHASE_PAIRS);
        spin(10000);
        enter(context, PHYSLAB_PHASE_INTEGRATE);
        return physlab_step(world);
    }";

#[test]
fn a_library_s_phases_are_timed() {
    let desk = Desk::new();
    desk.write("fall.ron", FALL);
    build(&desk, "guest", &[], PHASES);
    desk.ok("run fall.ron --engine ./libguest.so --samples 1 --out o");
    let rows = desk.rows("o/steps.csv");
    let total = |phase| rows.iter().map(|row| number(row, phase)).sum::<f64>();
    assert!(total("solve") > 0.0 && total("pairs") > 0.0);
    assert_eq!(total("collide"), 0.0);
}

#[test]
#[ignore = "needs valgrind"]
fn valgrind_counts_a_library_by_phase_and_by_function() {
    let desk = Desk::new();
    desk.write("fall.ron", FALL);
    build(&desk, "guest", &[], PHASES);
    desk.ok("run fall.ron --engine ./libguest.so --target valgrind --out o");
    let (phases, functions) = (desk.rows("o/counters.csv"), desk.rows("o/functions.csv"));
    let count = |phase| {
        number(
            phases.iter().find(|row| row["phase"] == phase).unwrap(),
            "instructions",
        )
    };
    near(count("solve") / count("pairs"), 3.0, 0.05);
    assert_eq!(
        [&functions[0]["function"], &functions[0]["file"]],
        ["spin", "libguest.so"]
    );
    near(
        number(&functions[0], "instructions") / (count("solve") + count("pairs")),
        1.0,
        0.01,
    );
    let all: f64 = functions
        .iter()
        .map(|row| number(row, "instructions"))
        .sum();
    near(all, count("step"), 1.0);
    has(&desk.read("o/report.md"), "| spin |");
}

#[test]
#[ignore = "needs valgrind"]
fn an_instruction_that_valgrind_lacks_is_explained() {
    let desk = desk_with(r#"getenv("LD_PRELOAD")"#, "raise(SIGILL);");
    let said = desk.expect(
        3,
        "run fall.ron --engine ./libguest.so --target valgrind --out o",
    );
    has(&said.err, "`physlab_step`, at step 7");
    has(&said.err, "AVX-512");
}

#[test]
fn fuzz_goes_on_after_a_crash_and_a_hang() {
    for (deed, words) in [("abort();", "SIGABRT"), (HANG, "silent for 1.0 s")] {
        let desk = Desk::new();
        let create = format!("{deed}\n*world = calloc");
        build(
            &desk,
            "guest",
            &[INCLUDES, ("*world = calloc", &create)],
            "",
        );
        let line = "fuzz seesaws --scenes 2 --engine ./libguest.so --timeout 1 --no-replays";
        let said = desk.expect(3, line);
        has(&said.err, "2 scenes broke a rule");
        has(&said.out, words);
    }
}

#[test]
fn conform_names_unsupported_scenes_and_counts_a_scene_once_on_two_engines() {
    let desk = Desk::new();
    for name in ["one", "two"] {
        let quoted = format!("\"{name}\"");
        build(
            &desk,
            name,
            &[("\"mine\"", &quoted), ("h * def->linear_damping", "0")],
            "",
        );
    }
    let said = desk.expect(
        1,
        "conform speed-decays rest-sleeps --engine libone.so,libtwo.so --no-replays",
    );
    has(&said.out, "one, rest-sleeps: it has no collisions");
    has(&said.err, "1 scene failed on one or two, in damping");
}
