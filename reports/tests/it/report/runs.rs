//! Made-up sweeps.

use physlab_reports::replay::{BodyState, Look, Outline, Recorder, Replay, Role};
use physlab_reports::{Cache, Case, Hash, Run, Status, Unit};

use crate::samples;

pub const LAYOUTS: [&str; 6] = ["heap", "heap-shuffled", "aos", "soa", "hybrid", "aosoa"];

/// A case of 200 bodies whose step is a quarter `collide` and three quarters `solve`.
pub fn case(scenario: &str, layout: &str, cost: f64) -> Case {
    let mut case = samples::case(&format!("{scenario}/{layout}"), cost);
    let summary = &mut case.summary;
    (summary.scenario, summary.layout, summary.bodies) = (scenario.into(), layout.into(), 200);
    (summary.simd, summary.solver) = ("avx2".into(), "soft:4".into());
    (summary.broadphase, summary.cache) = ("auto".into(), "warm".into());
    case.steps.iter_mut().for_each(|row| row.joint_gap = None);
    case
}

pub fn with_params(mut case: Case, params: &str, bodies: u64) -> Case {
    case.id += &format!("/{params}");
    (case.summary.params, case.summary.bodies) = (params.into(), bodies);
    case.summary.bytes = Some(100 * bodies);
    case
}

/// Free fall of `count` bodies, at `each` nanoseconds a body.
pub fn falling(layout: &str, count: u64, each: f64) -> Case {
    let mut case = with_params(
        case("fall", layout, each * count as f64),
        &format!("count={count}"),
        count,
    );
    case.summary.broadphase = "off".into();
    case
}

pub fn with_solver(mut case: Case, solver: &str, drift: f64) -> Case {
    case.id += &format!("/{solver}");
    (case.summary.solver, case.summary.hash) = (solver.into(), Some(Hash(drift.to_bits())));
    with_drift(case, drift)
}

/// The check on drift passes up to 0.05.
pub fn with_drift(mut case: Case, drift: f64) -> Case {
    case.steps
        .iter_mut()
        .for_each(|row| row.drift = Some(drift));
    let check = &mut case.checks[0];
    (check.value, check.step, check.passed) = (Some(drift), Some(4), drift <= 0.05);
    case.summary.status = if check.passed {
        Status::Ok
    } else {
        Status::Failed
    };
    case
}

pub fn peer(engine: &str, cost: f64) -> Case {
    let mut case = case("pyramid", engine, cost);
    (case.summary.engine, case.summary.hash) = (engine.into(), Some(Hash(99)));
    (case.summary.layout, case.summary.simd) = (String::new(), String::new());
    case
}

pub fn on_device(layout: &str, unit: Unit, cost: f64) -> Case {
    let mut case = case("pyramid", layout, cost);
    let target = if unit == Unit::Cycles {
        "probe:STM32F405RG"
    } else {
        "qemu:microbit"
    };
    case.id += &format!("/{target}");
    (case.summary.unit, case.summary.target) = (unit, target.into());
    (case.summary.simd, case.summary.clock_mhz) = ("scalar".into(), Some(100.0));
    case.set_samples(&[cost]);
    case
}

/// On a machine with 1 MiB of L2, 32 MiB of L3, and 16.8 GB/s: 5 ns for 84 bytes.
pub fn run(cases: Vec<Case>) -> Run {
    let mut run = samples::run(cases);
    run.info.machine.caches = vec![
        Cache {
            level: 2,
            bytes: 1 << 20,
        },
        Cache {
            level: 3,
            bytes: 32 << 20,
        },
    ];
    run.info.machine.bandwidth = Some(16.8e9);
    run
}

/// 504 cases: 12 widths by 7 heights by every layout. `soa` wins below a height of 5, `aos` from there.
pub fn wide_sweep() -> Run {
    let mut cases = Vec::new();
    for (width, height) in
        (1..=12).flat_map(|width| (1..=7).map(move |height| (10 * width, height)))
    {
        for (index, layout) in (0..).zip(LAYOUTS) {
            let wins = layout == if height < 5 { "soa" } else { "aos" };
            let cost = (width * height) as f64
                * if wins {
                    100.0
                } else {
                    400.0 - 50.0 * f64::from(index)
                };
            cases.push(with_params(
                case("wall", layout, cost),
                &format!("height={height} width={width}"),
                width * height,
            ));
        }
    }
    run(cases)
}

/// Records `bodies(step)`, which are balls of radius 0.5 named `name`, over a floor that is made last.
pub fn record<B: Iterator<Item = BodyState>>(
    steps: u64,
    name: &str,
    bodies: impl Fn(u64) -> B,
) -> Replay {
    let floor = BodyState {
        role: Role::Static,
        ..ball(u64::MAX, 0.0, 0.0)
    };
    let look = |id| match id {
        u64::MAX => Look {
            name: "floor".into(),
            outline: Outline::Points(vec![[-8.0, -1.0], [8.0, -1.0], [8.0, 0.0], [-8.0, 0.0]]),
        },
        _ => Look {
            name: name.into(),
            outline: Outline::Circle(0.5),
        },
    };
    let mut recorder = Recorder::new(steps, 60.0);
    for step in 0..=steps {
        if recorder.wants(step) {
            recorder.frame(step, bodies(step).chain([floor]), look);
        }
    }
    recorder.finish()
}

pub fn ball(id: u64, x: f32, y: f32) -> BodyState {
    BodyState {
        id,
        x,
        y,
        awake: true,
        ..BodyState::default()
    }
}

/// One ball rolls from x = 6 to x = −6 in 120 steps, and fails its check at step 60.
pub fn rolling(scenario: &str, group: &str) -> Case {
    let mut case = with_drift(case(scenario, "soa", 1000.0), 6.0);
    (case.checks[0].step, case.checks[0].of) = (Some(60), group.into());
    case.replay = Some(record(120, group, |step| {
        [ball(0, 6.0 - step as f32 / 10.0, 0.5)].into_iter()
    }));
    case
}

/// Tries to end every kind of element, attribute, comment, link and table cell.
pub const MARKUP: &str = "</script></svg><img src=x onerror=alert(1)>\"'&amp;<!-- ]]> [a](http://example.invalid) ![b](c) | *d* `e` $f$\n# g\u{1b}[31m\u{0}\u{202e}";

/// A run with [`MARKUP`] in every text that a user can choose.
pub fn full_of_markup() -> Run {
    let scenario = format!("../{MARKUP}");
    let param = format!("{}=", MARKUP.replace(' ', "_"));
    let mut cases = Vec::new();
    for (size, layout) in [(1, "soa"), (1, MARKUP), (2, "soa"), (2, MARKUP)] {
        let mut case = with_params(
            rolling(&scenario, MARKUP),
            &format!("{param}{size} rows={size}"),
            size,
        );
        case.id += layout;
        (case.summary.layout, case.summary.note) = (layout.into(), MARKUP.into());
        (case.phases[0], case.checks[0].when) = (MARKUP.into(), MARKUP.into());
        cases.push(case);
    }
    let mut run = run(cases);
    let info = &mut run.info;
    (info.scenarios[0].about, info.scenarios[0].text) = (MARKUP.into(), MARKUP.into());
    (info.machine.cpu, info.notes, info.command_line) =
        (MARKUP.into(), vec![MARKUP.into()], vec![MARKUP.into()]);
    run
}
