//! A folder to work in, and ways to look at what `physlab` did there.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const PHYSLAB: &str = env!("CARGO_BIN_EXE_physlab");

/// Balls fall freely for half a second, to 5 m/s.
pub const DROP: &str = r#"Scenario(
    params: { "count": 3 },
    steps: 30,
    bodies: [Grid(count: "$count", columns: 100, spacing: 3, body: (name: "balls", shape: Circle(radius: 0.5)))],
    expect: [(of: "balls", measure: Vy, min: -5.01, max: -4.99)],
)"#;

/// A box of 2 kg rests on a floor, in a world that never grows.
pub const REST: &str = r#"Scenario(
    steps: 60,
    world: (sleep: false, capacity: Fixed(bodies: 8)),
    bodies: [
        Body(name: "floor", kind: Static, shape: Box(width: 20, height: 2), position: (0, -1)),
        Body(name: "crate", shape: Box(width: 1, height: 1), position: (0, 0.5), mass: 2),
    ],
    expect: [(of: "crate", measure: Y, min: 0.49, max: 0.51, when: Always)],
)"#;

/// A row of a CSV file, by column.
pub type Row = BTreeMap<String, String>;

/// A temporary working folder that holds `drop.ron` and `rest.ron`.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("drop.ron", DROP);
        desk.write("rest.ron", REST);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        let text = self.read(name);
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        reader.deserialize().map(Result::unwrap).collect()
    }

    pub fn column(&self, name: &str, column: &str) -> Vec<String> {
        self.rows(name)
            .iter()
            .map(|row| row[column].clone())
            .collect()
    }

    pub fn distinct(&self, name: &str, column: &str) -> BTreeSet<String> {
        self.column(name, column).into_iter().collect()
    }

    /// Every file in and below a folder, with its contents.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut pending) = (BTreeMap::new(), vec![self.path(folder)]);
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(
                    fs::read_dir(path)
                        .unwrap()
                        .map(|entry| entry.unwrap().path()),
                );
            } else {
                files.insert(path.clone(), fs::read(path).unwrap());
            }
        }
        files
    }

    /// A program that starts here, with no colour setting from the caller.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path());
        // All tests share one cache of firmware images, which is not the user's.
        command.env(
            "XDG_CACHE_HOME",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
        );
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    /// `physlab` with the words of `line` as its arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(PHYSLAB);
        command.args(line.split_whitespace());
        command
    }

    /// Runs `physlab` and insists on this exit status.
    #[track_caller]
    pub fn expect(&self, exit: i32, line: &str) -> Said {
        Said::by(&mut self.command(line), exit)
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Said {
        self.expect(0, line)
    }

    /// Insists that the command is refused with these words, and that nothing is written.
    #[track_caller]
    pub fn refuses(&self, line: &str, words: &[&str]) {
        let before = self.files("");
        let said = self.expect(2, line);
        words.iter().for_each(|words| has(&said.err, words));
        assert_eq!(said.out, "", "{line}");
        assert!(self.files("") == before, "`{line}` wrote something");
    }

    /// The ids that `run` would play.
    #[track_caller]
    pub fn ids(&self, arguments: &str) -> Vec<String> {
        let said = self.ok(&format!("run --dry-run {arguments}"));
        said.out.lines().map(str::to_owned).collect()
    }
}

/// What a command printed.
pub struct Said {
    pub out: String,
    pub err: String,
}

impl Said {
    #[track_caller]
    pub fn by(command: &mut Command, exit: i32) -> Self {
        let output = command.output().unwrap();
        let out = String::from_utf8(output.stdout).unwrap();
        let err = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            output.status.code(),
            Some(exit),
            "{command:?}\n{out}\n{err}"
        );
        Self { out, err }
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

#[track_caller]
pub fn has(text: &str, words: &str) {
    assert!(text.contains(words), "no `{words}` in:\n{text}");
}

#[track_caller]
pub fn number(row: &Row, column: &str) -> f64 {
    (row[column].parse()).unwrap_or_else(|_| panic!("`{column}` is no number in {row:?}"))
}

#[track_caller]
pub fn near(value: f64, expected: f64, tolerance: f64) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected} ± {tolerance}"
    );
}
