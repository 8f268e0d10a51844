//! `--layout FILE.ron`.

use crate::support::{Desk, REST, has};

const MINE: &str = "// Mine.\nLayout(arrays: [(groups: [Velocity, Travel], block: 8), (groups: [Force], block: All)])\n";

#[test]
fn a_declared_layout_gives_the_same_bits_and_travels_with_the_run() {
    let desk = Desk::new();
    desk.write("scenes/rest.ron", REST);
    desk.write("scenes/Mine.ron", MINE);
    desk.write("twin.ron", desk.ok("show SOA").out);
    desk.ok("run scenes --layout soa,twin.ron,scenes/Mine.ron --samples 1 --out o");
    assert_eq!(
        desk.column("o/summary.csv", "case"),
        ["rest/soa", "rest/twin", "rest/Mine"]
    );
    assert_eq!(desk.distinct("o/summary.csv", "hash").len(), 1);
    desk.ok("report o --out copy");
    assert_eq!(
        desk.saved_run("copy").info.layout("Mine").unwrap().text,
        MINE
    );

    desk.write("twin.ron", MINE);
    let again = "run scenes --layout soa,twin.ron,scenes/Mine.ron --samples 1";
    desk.refuses(
        &format!("{again} --out o --resume"),
        &["the layout `twin` has changed"],
    );
    desk.ok(&format!("{again} --out p"));
    has(
        &desk.ok("compare o p --gate hash").err,
        "the text of the layout `twin` differs",
    );
}

#[test]
fn ab_sends_a_declared_layout_to_both_builds() {
    let desk = Desk::new();
    desk.write("mine.ron", MINE);
    desk.against_itself(
        0,
        "rest.ron --layout mine.ron --budget 1e-9 --gate default --out o",
    );
    assert_eq!(desk.column("o/base/summary.csv", "status"), ["ok"]);
    assert_eq!(desk.read("o/base/layouts/mine.ron"), MINE);
}

#[test]
fn a_bad_declaration_or_name_is_refused() {
    let desk = Desk::new();
    for name in ["mine.ron", "Soa.ron", "a=1.ron"] {
        desk.write(name, MINE);
    }
    desk.write("other/mine.ron", "Layout(arrays: [])");
    desk.write("twice.ron", "Layout(arrays: [\n(groups: [Pose, Pose])])");
    for (line, cause) in [
        ("run rest.ron --layout twice.ron", "twice.ron:2:17"),
        ("run rest.ron --layout absent.ron", "cannot read"),
        ("run rest.ron --layout Soa.ron", "rename the file"),
        ("run rest.ron --layout a=1.ron", "rename the file"),
        (
            "run rest.ron --layout mine.ron,other/mine.ron",
            "two different layouts",
        ),
        ("run mine.ron", "give it to --layout"),
        ("show heap", "no declaration"),
    ] {
        desk.refuses(line, &[cause]);
    }
}
