//! What earlier releases saved still works with the command.

use std::path::Path;

use crate::support::{Desk, Said};

#[test]
fn each_stored_run_is_drawn_and_its_scenario_plays_again() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../reports/tests/fixtures");
    // The second check of `rest` is meant to fail.
    for (folder, scenario, layout, exit, passed) in [
        ("run-format-1", "rest", "aos", 1, "true false"),
        (
            "run-5bc2be0",
            "yard",
            "layouts/split.ron",
            0,
            "true true true",
        ),
    ] {
        let (desk, folder) = (Desk::new(), fixtures.join(folder));
        Said::by(desk.command("report --out drawn").arg(&folder), 0);
        assert!(desk.read("drawn/report.html").contains("class=\"replay\""));

        let mut again = desk.command(&format!(
            "run scenarios/{scenario}.ron --layout {layout} --samples 1 --out"
        ));
        Said::by(again.arg(desk.path("again")).current_dir(&folder), exit);
        assert_eq!(desk.column("again/checks.csv", "passed").join(" "), passed);
    }
}
