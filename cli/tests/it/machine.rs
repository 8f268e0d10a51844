//! What a run records of the machine's memory.

use crate::support::{Desk, has};

#[test]
fn the_bandwidth_is_measured_only_for_a_run_that_is_held_against_it() {
    let desk = Desk::new();
    desk.ok("run drop.ron --layout soa --samples 1 --out colliding");
    assert!(desk.json("colliding/run.json")["machine"]["bandwidth"].is_null());

    desk.ok("run free-fall --set count=100 --layout soa --samples 1 --out falling");
    let bandwidth = desk.json("falling/run.json")["machine"]["bandwidth"].as_f64();
    assert!(bandwidth.is_some_and(f64::is_normal), "{bandwidth:?}");
    has(&desk.read("falling/report.md"), "bandwidth");
}
