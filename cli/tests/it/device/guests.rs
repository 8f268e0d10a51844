//! Other engines than physlab's on a chip.

use super::needs::{refusals, sizes};
use crate::support::{DROP, Desk, Said, has, number};

const H743: &str = "qemu:STM32H743ZI";

#[test]
#[ignore = "needs QEMU and the cross compilers"]
fn box2d_is_set_beside_physlab() {
    let desk = Desk::new();
    desk.ok(&format!(
        "run small-level --engine physlab,box2d --layout aos --target {H743} --out out"
    ));
    assert_eq!(desk.summary("engine"), ["physlab", "box2d"]);
    assert_eq!(desk.summary("status"), ["ok", "ok"]);
    assert_eq!(desk.distinct("out/checks.csv", "passed").len(), 1);
    for row in desk.rows("out/summary.csv") {
        let [image, engine, heap, world, stack] = [
            "flash_bytes",
            "engine_flash_bytes",
            "heap_bytes",
            "bytes",
            "stack_bytes",
        ]
        .map(|it| number(&row, it));
        assert!(image > engine && engine > image / 2.0, "{row:?}");
        assert!(heap > world && world > 0.0 && stack > 0.0, "{row:?}");
        assert!(number(&row, "engine_ram_bytes") > world, "{row:?}");
    }
    let box2d = desk.rows("out/summary.csv").remove(1);
    has(&desk.read("out/run.json"), "-ffp-contract=off");
    has(&desk.read("out/report.html"), "-mcpu=cortex-m4");

    // The least that it can need is a constant, which must stay below what a small scene takes.
    let note = &refusals(&desk, "small-level --engine box2d", "qemu:STM32F103C8")[0];
    has(note, "too little flash and RAM: the engine needs at least");
    let row = ["engine_flash_bytes", "bytes"].map(|it| number(&box2d, it));
    for (least, needed) in sizes(note).into_iter().zip(row) {
        assert!(least <= 0.9 * needed, "{note}, against {box2d:?}");
    }
}

#[test]
#[ignore = "needs QEMU and the cross compilers"]
fn the_starter_runs_on_both_architectures_and_on_the_host() {
    let desk = Desk::new();
    desk.ok("adapter mine.c");
    desk.write(
        "drop.ron",
        DROP.replace("steps:", "world: (broadphase: Off), steps:"),
    );
    desk.ok("run drop.ron --set count=5 --engine mine.c --target host,qemu:RP2040,qemu:esp32c3 --samples 1 --out out");
    assert_eq!(desk.summary("engine"), ["mine"; 3]);
    assert_eq!(desk.summary("status"), ["ok"; 3]);
    // Its `malloc` is the lab's heap.
    for row in &desk.rows("out/summary.csv")[1..] {
        assert!(number(row, "heap_bytes") > number(row, "bytes"), "{row:?}");
        assert!(number(row, "bytes") > 0.0, "{row:?}");
    }
    // Each body costs the same, so this is between the cost of 5 and that of 6.
    let budget = (number(&desk.rows("out/summary.csv")[2], "step_median") * 1.1).round();
    let fit = "fit drop.ron --vary count --engine mine.c --target qemu:esp32c3 --check-below 1";
    has(
        &desk.ok(&format!("{fit} --within {budget}instructions")).out,
        " 5 ",
    );
}

#[test]
#[ignore = "needs QEMU and the cross compilers"]
fn a_guest_that_goes_wrong_fails_only_its_own_case() {
    let desk = Desk::new();
    desk.ok("adapter mine.c");
    desk.write("odd $(name) 'x'/faulty.c", include_str!("faulty.c"));
    desk.write(
        "odd $(name) 'x'/compile_flags.txt",
        "-I..\n-DCOMPLAINT=\"it is too tired\"\n",
    );
    desk.ball(r#"params: { "fault": 0 }, steps: 3, world: (gravity: ("$fault", 0))"#);
    let mut command = desk.command(&format!(
        "run ball.ron --set fault=1..9 --target {H743} --timeout 5 --out out"
    ));
    Said::by(command.args(["--engine", "odd $(name) 'x'/faulty.c"]), 3);
    let causes = [
        "took a HardFault",
        "called `abort`",
        "called `exit`",
        "assertion `fault != 4` failed in `physlab_step`",
        "stack overflow",
        "out of memory",
        "in `physlab_step`, the firmware hung",
        "it is too tired in step 1",
    ];
    for (note, cause) in desk.summary("note").iter().zip(causes) {
        has(note, cause);
    }
    assert_eq!(
        desk.summary("status"),
        [&["error"; 8][..], &["ok"]].concat()
    );
    assert_eq!(
        desk.distinct("out/summary.csv", "engine_flash_bytes").len(),
        1
    );
}

#[test]
#[ignore = "needs QEMU and the cross compilers"]
fn a_mistake_in_a_header_is_told_in_the_compiler_s_words() {
    let desk = Desk::new();
    desk.write("mine/deep/mine.c", "#include \"mine.h\"\n");
    desk.write("mine/deep/mine.h", "int answer = unheard_of;\n");
    desk.ball("steps: 1");
    desk.expect(3, &format!("run ball.ron --engine ./mine --target {H743}"))
        .saying("unheard_of");
    desk.refuses("run ball.ron --engine ./mine", &["mine.h:1", "unheard_of"]);
    desk.refuses(
        &format!("run ball.ron --engine gone.c --target {H743}"),
        &["gone.c"],
    );
}

#[test]
#[ignore = "needs QEMU and the cross compilers"]
fn on_risc_v_with_an_fpu_a_guest_links_and_a_large_frame_overflows() {
    let desk = Desk::new();
    desk.ok("adapter mine.c");
    desk.write("faulty.c", include_str!("faulty.c"));
    desk.write("compile_flags.txt", "-DCOMPLAINT=NULL");
    desk.ball(r#"params: { "fault": 0 }, steps: 3, world: (gravity: ("$fault", 0))"#);
    let chip = "qemu:CH32V307VCT6 --rust-target riscv32imafc-unknown-none-elf";
    let sweep = format!("ball.ron --set fault=10,0 --engine faulty.c --target {chip}");
    desk.expect(3, &format!("run {sweep} --out out"))
        .saying("stack overflow");
    assert_eq!(desk.summary("status"), ["error", "ok"]);
}

#[test]
#[ignore = "needs QEMU and the cross compilers"]
fn statics_that_cannot_fit_are_refused_before_an_image_is_built() {
    let desk = Desk::new();
    desk.write(
        "library.c",
        "char unused[500000], pool[30000];\nchar *physlab_version(void) { return pool; }\n",
    );
    desk.ball("steps: 1");
    let said = desk.expect(
        3,
        "run ball.ron --engine library.c --target qemu:STM32F103C8 --out out",
    );
    assert!(!said.err.contains("building"), "{}", said.err);
    assert_eq!(desk.summary("engine"), ["library"]);
    assert_eq!(desk.summary("status"), ["skipped"]);
    let note = &desk.summary("note")[0];
    has(note, "too little RAM");
    assert!((30_000.0..30_100.0).contains(&sizes(note)[1]), "{note}");
    has(&desk.read("out/run.json"), "-mcpu=cortex-m3");
}

#[test]
#[ignore = "needs QEMU and the cross compilers"]
fn flags_are_read_as_any_editor_saves_them_and_one_to_a_line() {
    let desk = Desk::new();
    desk.write("mine.c", "#if A + B == 3\n#error both are read\n#endif\n");
    desk.ball("steps: 1");
    let flags = desk.path("compile_flags.txt");
    let wide = "\u{feff}-DA=1\r-DB=3 -1\r\n".encode_utf16();
    std::fs::write(&flags, Vec::from_iter(wide.flat_map(u16::to_le_bytes))).unwrap();
    let run = "run ball.ron --engine mine.c";
    desk.refuses(run, &["both are read"]);
    std::fs::write(&flags, b"-Icaf\xe9").unwrap();
    desk.refuses(run, &["compile_flags.txt", "save it as UTF-8"]);
    for line in ["-DA=1 -DB=2", "-I include"] {
        desk.write("compile_flags.txt", format!("-O1\n\n{line}\n"));
        desk.refuses(run, &["compile_flags.txt:3", "a line of its own"]);
    }
}
