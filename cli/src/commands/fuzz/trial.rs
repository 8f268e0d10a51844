//! One random scene on one engine.

use std::sync::Arc;

use itertools::Itertools;
use physlab_reports::CheckRow;
use physlab_scenarios::ScenarioFile;
use physlab_scenarios::fuzz::{Family, Rule, Scene};

use crate::base::error::{CaseError, Error};
use crate::base::interrupt;
use crate::output::failures::fault;
use crate::plan::{self, Axes, Backends, Case};
use crate::runner::{Detail, Notes, Runners, SweepArgs};

pub struct Trial<'a> {
    pub family: &'static Family,
    pub seed: u32,
    pub engine: &'a str,
    pub finding: Finding,
}

pub enum Finding {
    Held,
    Unsupported(String),
    Failed(Box<Failure>),
}

pub struct Failure {
    /// What the scene broke as it was made, the gravest first.
    pub breaches: Vec<Breach>,
    /// The scene to save: shrunk, if that was asked for.
    pub scene: Scene,
}

pub struct Breach {
    pub rule: Rule,
    /// The right and the found value, or why the scene broke off.
    pub fault: String,
    pub check: Option<CheckRow>,
    pub stop: Option<CaseError>,
}

impl Trial<'_> {
    pub fn name(&self) -> String {
        format!("{}-{}", self.family.name, self.seed)
    }

    pub fn failure(&self) -> Option<(&Self, &Failure)> {
        match &self.finding {
            Finding::Failed(failure) => Some((self, failure)),
            Finding::Held | Finding::Unsupported(_) => None,
        }
    }
}

impl Failure {
    pub fn rule(&self) -> Rule {
        self.breaches[0].rule
    }
}

/// Plans for just one of the runners' engines.
struct Only<'a>(&'a str, &'a Runners);

impl Backends for Only<'_> {
    fn engines(&self) -> Vec<String> {
        vec![self.0.to_owned()]
    }

    fn is_peer(&self, engine: &str) -> bool {
        self.1.is_peer(engine)
    }

    fn collapse(&self, axes: &mut Axes) {
        self.1.collapse(axes);
    }
}

/// Goes by way of the text, so that what is judged is what is saved.
pub fn case(scene: &Scene, engine: &str, runners: &Runners) -> Result<Case, Error> {
    let file = ScenarioFile::parse(&format!("{}.ron", scene.name), scene.text().as_bytes())?;
    let axes = SweepArgs::untimed(&[]).axes;
    Ok(plan::cases(&[Arc::new(file)], &axes, &Only(engine, runners))?.remove(0))
}

/// The rules that a scene breaks, the gravest first, or why the engine cannot play it.
fn play(
    scene: &Scene,
    engine: &str,
    runners: &mut Runners,
) -> Result<Result<Vec<Breach>, String>, Error> {
    let case = case(scene, engine, runners)?;
    let detail = Detail {
        only_checks: true,
        ..Detail::default()
    };
    let mut record = case.record();
    let played =
        (runners.get(&case.axes)).observe(&case, detail, &mut record, &mut Notes::default());
    interrupt::check().map_err(|_| Error::Interrupted)?;
    let breach = |(rule, check): (Rule, CheckRow)| Breach {
        rule,
        fault: fault(&check),
        check: Some(check),
        stop: None,
    };
    Ok(match played {
        Ok(()) => {
            let checks = scene.rules_of_checks().into_iter().zip_eq(record.checks);
            Ok(checks.filter(|(_, it)| !it.passed).map(breach).collect())
        }
        Err(CaseError::Skipped(why) | CaseError::TooBig(why) | CaseError::NoFlash(why)) => Err(why),
        Err(stop) => Ok(vec![Breach {
            rule: Rule::Finishes,
            fault: stop.to_string(),
            check: None,
            stop: Some(stop),
        }]),
    })
}

pub fn find(
    mut scene: Scene,
    engine: &str,
    shrinks: bool,
    runners: &mut Runners,
) -> Result<Finding, Error> {
    let breaches = match play(&scene, engine, runners)? {
        Ok(breaches) if breaches.is_empty() => return Ok(Finding::Held),
        Ok(breaches) => breaches,
        Err(why) => return Ok(Finding::Unsupported(why)),
    };
    let rule = breaches[0].rule;
    // Each smaller scene that still hung would cost a whole `--timeout`.
    let shrinks = shrinks && !matches!(breaches[0].stop, Some(CaseError::Hung(_)));
    if shrinks {
        scene = scene.shrink(rule, |smaller| {
            let breaches = play(smaller, engine, runners).ok()?.ok()?;
            let own = breaches.iter().filter(|breach| breach.rule == rule);
            let step = |breach: &Breach| breach.check.as_ref()?.first_failed;
            own.map(|it| step(it).map_or(smaller.steps(), |step| step as u32))
                .min()
        });
        interrupt::check().map_err(|_| Error::Interrupted)?;
    }
    let origin = if shrinks { "Shrunk from" } else { "It is" };
    scene.about = format!(
        "On {engine} this breaks the rule `{}`: {} {origin} the random scene {}.",
        rule.name(),
        rule.about(),
        scene.name
    );
    scene.name = format!("{}-{engine}", scene.name);
    Ok(Finding::Failed(Box::new(Failure { breaches, scene })))
}
