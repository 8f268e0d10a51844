//! Plays scenarios for the tests.

use std::fs;
use std::path::{Path, PathBuf};

use physlab_scenarios::engine::{BodyDef, Layout, Platform, World};
use physlab_scenarios::{
    CheckStatus, Depth, Diagnostic, Engine, EventRecord, Label, Motion, Observer, Outcome,
    Overrides, Player, Program, Refusals, Scenario, ScenarioFile, StepRecord,
};

/// What is left of a run.
pub struct Run {
    pub hash: u64,
    pub outcomes: Vec<Outcome>,
    pub failure_count: usize,
    pub events: Vec<EventRecord>,
    pub bodies: Vec<(Label, Motion)>,
    pub last: StepRecord,
    pub refusals: Refusals,
}

pub fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty(), "{folder} is empty");
    paths
}

pub fn compile_with(text: &str, overrides: &Overrides) -> Scenario {
    let file = ScenarioFile::parse("test.ron", text.as_bytes());
    (file.and_then(|file| file.resolve(overrides))).unwrap_or_else(|error| panic!("{error}"))
}

pub fn compile(text: &str) -> Scenario {
    compile_with(text, &Overrides::default())
}

/// Something of each kind of body that a scenario makes.
pub fn definitions<T>(scenario: &Scenario, read: fn(&BodyDef) -> T) -> Vec<T> {
    scenario.program.definitions().map(read).collect()
}

pub fn overrides(edit: impl FnOnce(&mut Overrides)) -> Overrides {
    let mut overrides = Overrides::default();
    edit(&mut overrides);
    overrides
}

pub fn world(program: &Program) -> World {
    World::with_platform(*program.settings(), Platform::new(Layout::HYBRID)).unwrap()
}

pub fn play_on(program: &Program, engine: impl Engine) -> Run {
    let mut player = Player::new(program, engine).unwrap();
    let mut observer = Observer::new(&mut player).unwrap();
    let mut events = Vec::new();
    loop {
        player.step(None).unwrap();
        let depth = match player.is_finished() {
            true => Depth::Full,
            false => Depth::Checks,
        };
        let last = observer.observe(&mut player, depth, &mut |event| events.push(event));
        if player.is_finished() {
            return Run {
                hash: player.hash(),
                outcomes: observer.outcomes().to_vec(),
                failure_count: observer.failure_count(),
                events,
                bodies: player.bodies().map(|b| (b.label, b.motion)).collect(),
                last,
                refusals: player.refusals(),
            };
        }
    }
}

pub fn play(scenario: &Scenario) -> Run {
    play_on(&scenario.program, world(&scenario.program))
}

/// The final hash of a run that nothing observes.
pub fn hash_on(program: &Program, platform: Platform) -> u64 {
    let world = World::with_platform(*program.settings(), platform).unwrap();
    let mut player = Player::new(program, world).unwrap();
    while !player.is_finished() {
        player.step(None).unwrap();
    }
    player.hash()
}

/// One line for each check that failed.
pub fn failures(name: &str, scenario: &Scenario, run: &Run) -> Vec<String> {
    assert!(!run.outcomes.is_empty(), "{name} checks nothing");
    let failed = scenario.checks.iter().filter_map(|check| {
        let CheckStatus::Active(place) = check.status else {
            return None;
        };
        let Outcome { value, step, .. } = run.outcomes[place];
        (!run.outcomes[place].passed).then(|| {
            let (measure, of, min, max) = (check.measure, &check.of, check.min, check.max);
            format!(
                "{name}: {measure} of {of:?} is {value} at step {step}, not in {min:?}..{max:?}"
            )
        })
    });
    failed.collect()
}

#[track_caller]
pub fn assert_none(problems: impl IntoIterator<Item = String>) {
    let problems: Vec<_> = problems.into_iter().collect();
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

/// Plays named scenario texts, and reports every failed check of them all.
#[track_caller]
pub fn assert_all_pass(scenes: impl IntoIterator<Item = (String, String)>) {
    assert_none(scenes.into_iter().flat_map(|(name, text)| {
        let scenario = compile(&text);
        failures(&name, &scenario, &play(&scenario))
    }));
}

#[track_caller]
pub fn assert_passes(text: &str) -> Run {
    let scenario = compile(text);
    let run = play(&scenario);
    assert_none(failures("scene", &scenario, &run));
    run
}

pub fn refusal(text: &str) -> Diagnostic {
    let file = ScenarioFile::parse("a.ron", text.as_bytes());
    match file.and_then(|file| file.resolve(&Overrides::default())) {
        Ok(_) => panic!("accepted: {text}"),
        Err(error) => error,
    }
}

/// Each case is a text with `^` where the error must point, and words that its report must hold.
/// The text takes the place of `@` in `frame`.
#[track_caller]
pub fn assert_refused(frame: &str, cases: &[(&str, &str)]) {
    assert_none(cases.iter().filter_map(|(case, words)| {
        let marked = frame.replace('@', case);
        let before = marked.split_once('^').expect("a marker").0;
        let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
        let position = (before.matches('\n').count() + 1, column);
        let error = refusal(&marked.replace('^', ""));
        let report = error.to_string();
        let said = format!(
            "{} {}",
            error.message(),
            Vec::from_iter(report.lines().skip(3)).join(" ")
        );
        (error.position() != Some(position) || !said.contains(words))
            .then(|| format!("{case}: wanted {words:?} at {position:?}, got\n{report}"))
    }));
}

/// A seeded xorshift generator.
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 16) as usize % bound
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

/// Whether a built-in is one of the benchmarks that are too slow to play whole in a quick test.
pub fn is_large(builtin: &physlab_scenarios::builtin::Builtin) -> bool {
    let groups = ["games", "levels", "box2d-suite"].map(physlab_scenarios::builtin::find_group);
    groups
        .iter()
        .any(|group| group.unwrap().builtins.contains(builtin))
}
