//! Signals, full disks, closed pipes, and folders that are someone else's.

use std::fs::{self, File};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::{Desk, PHYSLAB, Said, has};

/// A process that does not outlive its test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Running {
    /// Starts a run whose first case is short and whose second takes hours, and waits until `ready`.
    fn start(desk: &Desk, ready: impl Fn() -> bool) -> Self {
        let grid = "Grid(count: 5000, columns: 50, spacing: 2, body: (shape: Circle(radius: 0.5)))";
        let world = "(gravity: (0, 0), sleep: false)";
        desk.write(
            "long.ron",
            format!("Scenario(steps: 1000000, world: {world}, bodies: [{grid}])"),
        );
        let mut command = desk.command("run rest.ron long.ron --layout soa --out o --resume");
        command
            .stdout(Stdio::null())
            .stderr(File::create(desk.path("log")).unwrap());
        let mut running = Self(command.spawn().unwrap());
        while !ready() {
            assert!(
                running.0.try_wait().unwrap().is_none(),
                "{}",
                desk.read("log")
            );
            std::thread::sleep(Duration::from_millis(10));
        }
        running
    }

    fn signal(mut self, name: &str) -> Option<i32> {
        let kill = format!("kill -s {name} {}", self.0.id());
        Said::by(Command::new("sh").args(["-c", &kill]), 0);
        self.0.wait().unwrap().code()
    }
}

fn holds(desk: &Desk, file: &str, words: &str) -> bool {
    fs::read_to_string(desk.path(file)).is_ok_and(|text| text.contains(words))
}

#[test]
fn a_signal_keeps_the_finished_cases_and_marks_the_run_unfinished() {
    for (signal, exit) in [("INT", Some(130)), ("TERM", Some(130)), ("KILL", None)] {
        let desk = Desk::new();
        let running = Running::start(&desk, || holds(&desk, "o/summary.csv", "rest/soa"));
        assert_eq!(running.signal(signal), exit);
        assert_eq!(desk.json("o/run.json")["complete"], false);
        assert_eq!(desk.column("o/summary.csv", "case"), ["rest/soa"]);
        assert_eq!(holds(&desk, "log", "--resume"), exit.is_some());
        has(&desk.ok("report o --out r").err, "not complete");

        let samples = desk.read("r/samples.csv");
        let resumed = Running::start(&desk, || {
            holds(&desk, "log", "resuming, with 1 finished case")
        });
        has(
            &desk.expect(2, "run drop.ron --out o --force").err,
            "another physlab",
        );
        assert_eq!(resumed.signal("INT"), Some(130));
        assert_eq!(desk.read("o/samples.csv"), samples);
    }
}

#[test]
fn a_full_disk_exits_3_and_the_run_can_be_resumed() {
    let desk = Desk::new();
    let run = "run drop.ron --set count=3,4000 --layout soa --samples 2 --out o";
    // A limit of at most 100 KiB on any file: too little for the table of 4,000 bodies.
    let limited = format!("ulimit -f 100; exec '{PHYSLAB}' {run}");
    has(
        &Said::by(desk.program("sh").args(["-c", &limited]), 3).err,
        "cannot write",
    );
    assert_eq!(desk.json("o/run.json")["complete"], false);
    assert_eq!(desk.column("o/bodies.csv", "case"), ["drop/soa"; 3]);
    let kept = desk.rows("o/samples.csv");

    desk.ok(&format!("{run} --resume"));
    assert_eq!(desk.json("o/run.json")["complete"], true);
    assert_eq!(desk.rows("o/bodies.csv").len(), 4003);
    assert_eq!(desk.rows("o/samples.csv")[..2], kept);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_standard_output_exits_3() {
    let desk = Desk::new();
    let full = File::options().write(true).open("/dev/full").unwrap();
    has(
        &Said::by(desk.command("show pyramid").stdout(full), 3).err,
        "standard output",
    );
}

#[test]
fn a_closed_pipe_ends_quietly_and_loses_no_result() {
    let desk = Desk::new();
    let closed = || std::io::pipe().unwrap().1;
    for line in [
        "list",
        "show pyramid",
        "--help",
        "completions bash",
        "check drop.ron",
        "run rest.ron --json -q",
    ] {
        assert_eq!(
            Said::by(desk.command(line).stdout(closed()), 0).err,
            "",
            "{line}"
        );
    }
    Said::by(
        desk.command("run drop.ron --out o")
            .stdout(closed())
            .stderr(closed()),
        0,
    );
    assert!(desk.path("o/report.html").exists());
}

#[test]
fn a_folder_with_contents_needs_force_which_spares_what_is_not_ours() {
    let desk = Desk::new();
    let theirs = ["o/thesis.txt", "o/plots/figure.svg", "o/scenarios/drop.ron"];
    theirs.iter().for_each(|file| desk.write(file, "mine"));
    desk.refuses("run drop.ron --out o", &["--force"]);
    desk.refuses("run drop.ron --out o --resume", &["--force"]);
    desk.refuses("run drop.ron --out rest.ron --force", &["rest.ron"]);
    desk.ok("run drop.ron rest.ron --samples 1 --contacts --out o --force");
    desk.refuses("run drop.ron --out o", &["--force"]);
    desk.ok("run drop.ron --samples 1 --out o --force");
    assert_eq!(theirs.map(|file| desk.read(file)), ["mine"; 3]);
    let left: Vec<_> = desk
        .files("o")
        .into_keys()
        .map(|path| path.file_name().unwrap().to_owned())
        .collect();
    let is_stale = |name: &std::ffi::OsString| {
        name == "contacts.csv" || name.to_string_lossy().contains("rest")
    };
    assert!(!left.iter().any(is_stale), "{left:?}");
}

#[test]
fn force_refuses_to_replace_a_users_file_of_the_same_name() {
    let desk = Desk::new();
    desk.ok("run drop.ron --samples 1 --out saved");
    let ab = format!("ab {PHYSLAB} drop.ron");
    let everywhere = ["run drop.ron", "report saved", &ab];
    for (name, text, commands) in [
        ("run.json", r#"{"a":1}"#, &everywhere[..]),
        ("run.json", "mine", &everywhere),
        ("report.md", "# physlab: my notes", &everywhere),
        ("report.html", "<title>physlab</title>", &everywhere),
        ("summary.csv", "case,scenario\n", &everywhere),
        ("events.csv", "mine", &everywhere),
        ("plots/drop-steps-2.svg", "<svg/>", &everywhere),
        ("plots", "mine", &everywhere),
        (".unfinished/novel.txt", "mine", &everywhere),
        ("contacts.csv", "mine", &["run rest.ron --contacts"]),
        ("base/steps.csv", "mine", &everywhere[2..]),
        (".observed/birds.txt", "mine", &everywhere[2..]),
    ] {
        desk.write(&format!("o/{name}"), text);
        for command in commands {
            let first = name.split('/').next().unwrap();
            desk.refuses(&format!("{command} --out o --force"), &[first]);
        }
        std::fs::remove_dir_all(desk.path("o")).unwrap();
    }

    // Nor does a redraw in place take a name that the last report did not have.
    desk.write("saved/plots/drop-baseline.svg", "mine");
    desk.ok("run drop.ron --samples 1 --out other");
    desk.refuses("report saved --baseline other", &["drop-baseline.svg"]);
}

#[test]
fn force_knows_its_own_files_without_their_list() {
    let desk = Desk::new();
    desk.write("o/plots/rest-by-hand.svg", "mine");
    let run = "run rest.ron --layout aos,soa --samples 2 --contacts --out o --force";
    desk.ok(run);
    let whole = desk.read("o/run.json");
    let newer = whole.replace("\"format\": 1", "\"format\": 2");
    for damaged in [&whole[..whole.len() / 2], "", "\0\0\0", &newer] {
        desk.write("o/run.json", damaged);
        desk.ok(run);
    }
    std::fs::remove_file(desk.path("o/run.json")).unwrap();
    desk.ok(run);
    desk.write("o/summary.csv", "damaged");
    desk.ok(run);
    assert_eq!(desk.read("o/plots/rest-by-hand.svg"), "mine");
}
