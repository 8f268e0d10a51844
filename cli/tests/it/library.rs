//! Engines in shared libraries: the starter, spoilt copies of it, and Chipmunk2D.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Desk, PHYSLAB, Said, has, near, number};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Runs the `sh` block that follows a heading of the manual, with `physlab` on the `PATH`.
fn follow(desk: &Desk, folder: &str, heading: &str) -> Said {
    let page = fs::read_to_string(root().join("docs/c-interface.md")).unwrap();
    let section = page.split_once(heading).unwrap().1;
    let script = section
        .split("```")
        .nth(1)
        .unwrap()
        .strip_prefix("sh\n")
        .unwrap();
    let binaries = Path::new(PHYSLAB).parent().unwrap().display();
    fs::create_dir_all(desk.path(folder)).unwrap();
    let mut shell = desk.program("bash");
    shell.current_dir(desk.path(folder));
    shell.env(
        "PATH",
        format!("{binaries}:{}", std::env::var("PATH").unwrap()),
    );
    Said::by(shell.args(["-e", "-c", script]), 0)
}

/// Builds `libNAME.so` from the starter, with each of `edits` made and `extra` added.
pub fn build(desk: &Desk, name: &str, edits: &[(&str, &str)], extra: &str) {
    desk.ok("adapter starter.c");
    let mut source = desk.read("starter.c");
    for (old, new) in edits {
        has(&source, old);
        source = source.replace(old, new);
    }
    desk.write("edited.c", source + extra);
    let flags = ["-std=c99", "-shared", "-fPIC", "edited.c", "-lm", "-o"];
    Said::by(
        desk.program("cc").args(flags).arg(format!("lib{name}.so")),
        0,
    );
}

/// Each scene's status.
fn statuses(said: &Said) -> BTreeMap<String, String> {
    let pair = |case: &serde_json::Value| {
        ["name", "status"]
            .map(|key| case[key].as_str().unwrap().to_owned())
            .into()
    };
    said.json()["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(pair)
        .collect()
}

#[test]
fn the_manual_takes_an_empty_folder_to_a_gated_change() {
    let desk = Desk::new();
    has(&follow(&desk, "empty", "## Start").out, "3 ok");
    let said = follow(&desk, "empty", "## Gate a change");
    has(&said.out, "the gate stopped the change");
    let [base, new] = ["empty/gate/base", "empty/gate"]
        .map(|run| desk.rows(&format!("{run}/summary.csv")).remove(0));
    assert_eq!(
        [&base["case"], &new["case"]],
        ["free-fall/count=500/engine=mine"; 2]
    );
    assert_eq!([&base["status"], &new["status"]], ["ok", "failed"]);
}

#[test]
fn a_library_fills_the_tables_beside_physlab_and_its_checks_bind() {
    let desk = Desk::new();
    build(&desk, "Mine", &[], "");
    desk.ok("run drop.ron rest.ron --set count=1 --engine physlab,libMine.so --layout soa --samples 1 --out o");
    let rows = desk.rows("o/summary.csv");
    let cells: Vec<_> = rows
        .iter()
        .map(|row| [&row["engine"], &row["status"]])
        .collect();
    assert_eq!(
        cells,
        [
            ["physlab", "ok"],
            ["mine", "ok"],
            ["physlab", "ok"],
            ["mine", "skipped"]
        ]
    );
    assert_eq!(rows[3]["note"], "it has no collisions");
    assert!(number(&rows[1], "bytes") > 100.0 && rows[1]["step_allocations"].is_empty());

    build(
        &desk,
        "weightless",
        &[
            ("def->gravity_scale * gravity.y", "0"),
            ("physlab_memory", "unused"),
        ],
        "",
    );
    desk.expect(
        1,
        "run drop.ron --set count=1 --engine ./libweightless.so --samples 1 --out p",
    );
    assert_eq!(desk.column("p/summary.csv", "bytes"), [""]);
}

#[test]
fn a_library_that_does_not_fit_the_header_is_refused_by_name() {
    let desk = Desk::new();
    for (edit, words) in [
        (
            ("physlab_step(", "my_step("),
            "does not export `physlab_step`",
        ),
        (
            ("physlab_version(", "my_version("),
            "does not export `physlab_version`",
        ),
        (
            ("return PHYSLAB_VERSION", "return 7"),
            "`physlab_version` gives 7, and this physlab has version 1",
        ),
        (
            ("= PHYSLAB_GRAVITY_SCALE", "= PHYSLAB_CASTS"),
            "include casts, but it does not export `physlab_cast`",
        ),
        (("\"mine\"", "\"a/\\033b\""), "names it `a/\\u{1b}b`"),
        (("\"mine\"", "NULL"), "names it ``"),
        (
            (
                "free(world);",
                "extern void not_linked(void); not_linked();",
            ),
            "not_linked",
        ),
    ] {
        build(&desk, "bad", &[edit], "");
        desk.refuses(
            "run drop.ron --engine ./libbad.so",
            &["`./libbad.so`", words],
        );
    }
    desk.refuses(
        "conform --engine ./nothing.so",
        &["`./nothing.so`", "No such file"],
    );
    desk.refuses(
        "conform --engine ./drop.ron",
        &["cannot use `./drop.ron` as an engine"],
    );
    build(&desk, "a", &[], "");
    build(&desk, "b", &[], "");
    build(&desk, "other", &[("\"mine\"", "\"other\"")], "");
    desk.refuses(
        "run drop.ron --engine liba.so,libb.so",
        &["two engines are called `mine`", "physlab ab"],
    );
    desk.refuses(
        "ab libother.so drop.ron --engine liba.so",
        &["is a build of `other`"],
    );
    desk.write("taken.c", "mine");
    desk.refuses("adapter taken.c", &["`taken.c` already exists"]);
}

#[test]
fn a_library_s_mistakes_end_the_case_with_their_cause() {
    let desk = Desk::new();
    let handle = "(physlab_handle)slot << 32 | generation";
    for (edit, exit, words) in [
        ((handle, "0x7f0012345678"), 3, "a handle is no pointer"),
        ((handle, "0"), 3, "two living bodies one slot"),
        (("def->gravity_scale * gravity.y", "NAN"), 1, "finite"),
        (
            (
                "(void)world, (void)visit, (void)context;\n}\n\nvoid",
                "visit(context, 9, 0, 0);\n}\n\nvoid",
            ),
            3,
            "unknown kind of event",
        ),
        (
            (
                "uint32_t substeps =",
                "return physlab_status(PHYSLAB_FAILED, \"it broke\");\nuint32_t substeps =",
            ),
            3,
            "it broke",
        ),
    ] {
        build(&desk, "bad", &[edit], "");
        desk.expect(
            exit,
            "run drop.ron --broadphase off --engine ./libbad.so --samples 1 --force --out o",
        );
        has(&desk.column("o/summary.csv", "note")[0], words);
    }
}

#[test]
fn a_library_without_continuous_collision_is_noted_once_and_skipped_only_where_it_is_written() {
    let desk = Desk::new();
    // It would fall upwards if it were told to be continuous.
    let extra = "physlab_result physlab_finish_setup(physlab_world *w) {
        if (w->settings.continuous) w->settings.gravity.y = 10;
        return physlab_ok();
    }";
    build(&desk, "plain", &[], extra);
    for (name, world) in [
        ("a", "hz: 60"),
        ("b", "hz: 30"),
        ("off", "continuous: false"),
        ("on", "continuous: true"),
    ] {
        let scenario = format!(
            r#"Scenario(steps: 9, world: ({world}), bodies: [Body(name: "ball", shape: Circle(radius: 1))],
                expect: [(of: "ball", measure: Vy, max: 0)])"#
        );
        desk.write(&format!("{name}.ron"), &scenario);
    }
    let said = desk.ok("run a.ron b.ron off.ron on.ron --engine ./libplain.so --samples 1 --out o");
    let note = "mine has no continuous collision";
    assert_eq!(said.err.matches(note).count(), 1, "{}", said.err);
    let statuses = desk.column("o/summary.csv", "status");
    assert_eq!(statuses, ["ok", "ok", "ok", "skipped"]);
    let notes = desk.column("o/summary.csv", "note");
    let noted: Vec<_> = notes.iter().map(|text| text.contains(note)).collect();
    assert_eq!(noted, [true, true, false, false]);
}

#[test]
fn the_optional_functions_are_called_in_their_turn() {
    // Each leaves its mark on the fall, so that the one check needs them all.
    let extra = r#"
        static Body kept;
        physlab_result physlab_reserve(physlab_world *w, size_t moving, size_t statics) {
            w->settings.gravity.y *= 1 + moving + statics + w->settings.continuous + w->settings.body_limit;
            return physlab_ok();
        }
        physlab_result physlab_finish_setup(physlab_world *w) { w->bodies->def.velocity.y = w->bodies->def.bullet; return physlab_ok(); }
        physlab_result physlab_reload(physlab_world *w) { w->bodies->def.velocity.y += 100; return physlab_ok(); }
        physlab_result physlab_checkpoint(physlab_world *w) { kept = *w->bodies; return physlab_ok(); }
        physlab_result physlab_restore(physlab_world *w) { *w->bodies = kept; return physlab_ok(); }"#;
    let desk = Desk::new();
    build(
        &desk,
        "full",
        &[(
            "= PHYSLAB_GRAVITY_SCALE",
            "= PHYSLAB_ROLLBACK | PHYSLAB_CONTINUOUS",
        )],
        extra,
    );
    desk.write(
        "marks.ron",
        r#"Scenario(
            steps: 60,
            world: (continuous: true, capacity: Fixed(bodies: 2)),
            bodies: [Body(name: "ball", shape: Circle(radius: 1), bullet: true)],
            actions: [At(step: 1, action: Reload), Every(steps: 1, action: Rollback(steps: 3))],
            expect: [(of: "ball", measure: Vy, min: 50.99, max: 51.01)],
        )"#,
    );
    desk.ok("run marks.ron --engine ./libfull.so --samples 1 --out o");
    assert_eq!(desk.column("o/summary.csv", "status"), ["ok"]);
}

#[test]
fn surfaces_edits_walks_casts_impacts_and_targets_reach_a_library() {
    let desk = Desk::new();
    let edits = [
        (
            "= PHYSLAB_GRAVITY_SCALE",
            "= (0x7fffffff & ~PHYSLAB_ROLLBACK & ~PHYSLAB_OVERLAPS)",
        ),
        ("physlab_insert(", "plain_insert("),
        ("physlab_apply(", "plain_apply("),
        ("physlab_events(", "plain_events("),
    ];
    build(&desk, "echo", &edits, include_str!("echo.c"));
    // A body's fields, what is done to it, and where the library then puts it.
    let rows = [
        ("", "", [27.0, 1.5]),
        (
            "enabled: false, surface_speed: 3, rolling_resistance: 0.5",
            "",
            [3.0, 0.5],
        ),
        ("enabled: false", "Set(ON, enabled: true)", [8.0, 1.0]),
        ("", "Set(ON, awake: true)", [9.0, 1.0]),
        ("", "Set(ON, gravity_scale: 2)", [10.0, 2.0]),
        ("", "Set(ON, friction: 3)", [11.0, 3.0]),
        ("", "Set(ON, restitution: 0.5)", [12.0, 0.5]),
        ("", "Set(ON, surface_speed: 4)", [13.0, 4.0]),
        ("", "Set(ON, rolling_resistance: 5)", [14.0, 5.0]),
        // A box of 1 by 2 m has an inertia of 5/12 for each kilogram, and a square one of 1/6.
        (
            "mass: 6",
            "Set(ON, shapes: [(shape: Box(width: 1, height: 2), position: (3, 0))])",
            [1512.0, 8.0],
        ),
        (
            "mass: 6",
            "Set(ON, shape: Box(width: 1, height: 2))",
            [1612.0, 5.0],
        ),
        (
            "kind: Static, density: 6",
            "Set(ON, kind: Dynamic)",
            [1706.0, 1.0],
        ),
        (
            "kind: Kinematic",
            "Walk(ON, velocity: (1, 2), max_slope: 0.5, step_height: 4)",
            [3.0, 4.5],
        ),
        ("", r#"Aim(on: "hand", to: (4, 5))"#, [9.0, 630.0]),
    ];
    let [mut bodies, mut actions, mut checks] = [(); 3].map(|()| String::new());
    for (row, (fields, action, place)) in rows.into_iter().enumerate() {
        bodies += &format!(r#"Body(name: "b{row}", shape: Box(width: 1, height: 1), {fields}),"#);
        if !action.is_empty() {
            let action = action.replace("ON", &format!(r#"on: "b{row}""#));
            actions += &format!("At(step: 0, action: {action}),");
        }
        for (measure, value) in ["X", "Y"].into_iter().zip(place) {
            let [min, max] = [value - 0.001, value + 0.001];
            checks += &format!(r#"(of: "b{row}", measure: {measure}, min: {min}, max: {max}),"#);
        }
    }
    let scenario = format!(
        r#"Scenario(
            steps: 1,
            world: (gravity: (0, 0), contact_hz: 20, contact_damping: 7, push_speed: 1, sleep_speed: 0.5),
            bodies: [{bodies} Target(name: "hand", b: "b13", at: (0, 0), max: 20, break_force: 10)],
            actions: [{actions} At(step: 0, action: Cast(name: "ray", from: (0, 0), to: (8, 0), all: true))],
            expect: [{checks}
                (of: "hand", measure: Alive, max: 0), (of: "b0", measure: ImpactSpeed, min: 7, max: 7),
                (of: "ray", measure: Hits, min: 2, max: 2), (of: "ray", measure: HitDistance, min: 2, max: 2),
                (of: "ray", measure: HitNormalY, min: 0.79, max: 0.81),
            ],
        )"#
    );
    desk.write("echo.ron", scenario);
    desk.ok("run echo.ron --engine ./libecho.so --samples 1 --out o");
    assert_eq!(desk.column("o/summary.csv", "status"), ["ok"]);
}

#[test]
#[ignore = "needs libchipmunk-dev: run ci/test"]
fn chipmunk_plays_bodies_joints_and_queries() {
    let desk = Desk::new();
    for folder in ["include", "peers"] {
        std::os::unix::fs::symlink(root().join(folder), desk.path(folder)).unwrap();
    }
    follow(&desk, "", "## A real one: Chipmunk2D");
    let engine = "--engine ./libphyslab-chipmunk.so";
    let features = "motion forces damping mass kinematic filters sensors events sleep handles shapes compounds queries joints motors springs";
    let mut statuses = statuses(&desk.ok(&format!(
        "conform {features} {engine} --json --no-replays --accept {CHIPMUNK_FAILS}"
    )));
    statuses.retain(|name, status| {
        status != "ok" && !CHIPMUNK_FAILS.split(',').any(|known| known == name)
    });
    let lacking = [
        "linear-motor",
        "positive-group",
        "drag-is-capped",
        "target-sags",
        "joint-breaks",
        "weld-snaps",
    ]
    .map(|name| (name.to_owned(), "unsupported".to_owned()));
    assert_eq!(statuses, lacking.into());

    desk.ok(&format!(
        "run rest.ron {engine} --samples 1 --contacts --out o"
    ));
    let support: f64 = desk
        .rows("o/contacts.csv")
        .iter()
        .map(|row| number(row, "impulse"))
        .sum();
    near(support, 2.0 * 10.0 / 60.0, 0.01);
}

/// Scenes that Chipmunk2D fails. Most need substeps, which it does not have.
const CHIPMUNK_FAILS: &str = "ground-check,ray-from-inside,pendulum-period,slider-on-slope,whirled-chain,cart-crosses-bridge,\
    force-reads-blow,joined-overlap,sliders-on-small-hub,welded-windmill,zero-length-joint";

#[test]
fn fuzz_catches_the_starter_once_it_no_longer_refuses_collisions() {
    let desk = Desk::new();
    build(&desk, "honest", &[], "");
    let said = desk.ok("fuzz crates --scenes 2 --engine ./libhonest.so");
    has(&said.out, "mine, 2 scenes: it has no collisions");
    has(&said.err, "nothing was checked");

    let desk = Desk::new();
    build(
        &desk,
        "mine",
        &[("world->settings.collisions &&", "0 &&")],
        "",
    );
    let said = desk.expect(
        1,
        "fuzz crates --scenes 2 --engine ./libmine.so --out o --json",
    );
    let failures = said.json()["failures"].as_array().unwrap().clone();
    assert_eq!(failures.len(), 2);
    for failure in failures {
        let file = failure["file"].as_str().unwrap();
        assert_eq!(failure["rule"], "contained");
        assert!(desk.read(file).matches("Body(").count() <= 6);
        let run = format!("run {file} --samples 1 --engine");
        has(
            &desk.expect(1, &format!("{run} ./libmine.so")).out,
            " of body must be from",
        );
        desk.ok(&format!("{run} physlab --layout soa"));
        desk.expect(
            1,
            &format!("view {file} --engine ./libmine.so --out view.html"),
        );
    }
}
