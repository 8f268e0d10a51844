//! Explains why two cases that must have the same hash do not.

use physlab_reports::{BodyRow, EngineKind, Run};

use crate::base::error::CaseError;
use crate::plan::{Case, Record};
use crate::runner::Runners;

/// Finding a body replays both cases, so a sweep that disagrees throughout gets only a few.
const MOST_EXPLAINED: usize = 4;

/// One message for each case of the run whose hash is not that of the first one like it.
pub fn disagreements(
    run: &Run,
    kind: EngineKind,
    cases: &[Case],
    runners: &mut Runners,
) -> Vec<String> {
    let planned = |record: &Record| cases.iter().find(|case| case.id == record.id);
    let verb = if kind == EngineKind::Own {
        "must"
    } else {
        "should"
    };
    let mut messages = Vec::new();
    for (first, other) in run.disagreements(kind) {
        let (agreed, differs) = bracket(first, other);
        let pair = (messages.len() < MOST_EXPLAINED).then(|| planned(first).zip(planned(other)));
        let place = pair.flatten().and_then(|(a, b)| {
            let mut states = |step| {
                let ours = runners.get(&a.axes).bodies_at(a, step)?;
                Ok((ours, runners.get(&b.axes).bodies_at(b, step)?))
            };
            locate(agreed, differs, &mut states).ok().flatten()
        });
        let place = place.unwrap_or_else(|| format!("they differ by step {differs}"));
        messages.push(format!(
            "{} and {} {verb} agree, but {place}",
            first.id, other.id
        ));
    }
    messages
}

/// The last step known to agree and the first known to differ. Thinning leaves a gap between them.
pub fn bracket(first: &Record, other: &Record) -> (u32, u32) {
    let differs = first
        .first_differing_step(other)
        .unwrap_or(first.summary.steps);
    let last_hashed = |record: &Record| {
        let earlier = record
            .steps
            .iter()
            .filter(|row| row.step < differs && row.hash.is_some());
        earlier.map(|row| row.step).max().unwrap_or(0)
    };
    (
        last_hashed(first).min(last_hashed(other)) as u32,
        differs as u32,
    )
}

pub type States<'a> = dyn FnMut(u32) -> Result<(Vec<BodyRow>, Vec<BodyRow>), CaseError> + 'a;

/// Bisects for the first step that differs, and names the first body that differs in it.
pub fn locate(
    mut agreed: u32,
    mut differs: u32,
    states: &mut States,
) -> Result<Option<String>, CaseError> {
    while differs > agreed + 1 {
        let middle = agreed.midpoint(differs);
        let (ours, theirs) = states(middle)?;
        match BodyRow::first_difference(&ours, &theirs) {
            Some(_) => differs = middle,
            None => agreed = middle,
        }
    }
    let (ours, theirs) = states(differs)?;
    let difference = BodyRow::first_difference(&ours, &theirs);
    Ok(difference.map(|body| format!("they first differ at step {differs}, in {body}")))
}

#[cfg(test)]
mod tests {
    use physlab_scenarios::ScenarioFile;

    use super::*;
    use crate::runner::{Detail, Engines, SweepArgs};
    use crate::sweep::Measurement;

    /// Three balls, of which the second has a velocity of -0 instead of 0 from step 37 on one side.
    fn states(step: u32) -> Result<(Vec<BodyRow>, Vec<BodyRow>), CaseError> {
        let ball = |index| {
            let mut row = BodyRow::default();
            (row.name, row.index, row.y) = ("balls".to_owned(), index, step as f32);
            row
        };
        let ours: Vec<_> = (0..3).map(ball).collect();
        let mut theirs = ours.clone();
        if step >= 37 {
            theirs[1].vy = -0.0;
        }
        Ok((ours, theirs))
    }

    #[test]
    fn the_first_step_and_body_are_found_across_a_gap() {
        let expected = "they first differ at step 37, in body balls[1]: vy is 0.0 against -0.0";
        for (agreed, differs) in [(36, 37), (0, 600), (1, 37), (36, 50)] {
            assert_eq!(
                locate(agreed, differs, &mut states).unwrap().unwrap(),
                expected
            );
        }
    }

    #[test]
    fn no_body_is_blamed_when_the_replay_agrees() {
        assert_eq!(locate(0, 20, &mut states), Ok(None));
    }

    /// The second case plays a scene in which one ball is nudged, as a faulty layout might.
    #[test]
    fn real_runs_that_part_are_traced_to_the_step_and_the_body() {
        let (engines, sweep) = (Engines::built_in(), SweepArgs::default());
        let mut runners = Runners::new(&engines, &sweep).unwrap();
        let plan = |actions| {
            let text = format!(
                r#"Scenario(steps: 30, actions: [{actions}], bodies: [Grid(count: 3, columns: 3,
                    spacing: 2, body: (name: "balls", shape: Circle(radius: 0.5)))])"#
            );
            let file = ScenarioFile::parse("drop.ron", text.as_bytes()).unwrap();
            crate::plan::cases(&[file.into()], &sweep.axes, &runners).unwrap()
        };
        let mut cases = plan("");
        cases[1] = plan(r#"At(step: 16, action: Set(on: "balls[2]", velocity: (1, 0)))"#).remove(1);
        let mut run = Run::default();
        for case in &cases {
            let seen = Measurement::observe(runners.get(&case.axes), case, Detail::default());
            run.cases.push(seen.finish().record);
        }
        let messages = disagreements(&run, EngineKind::Own, &cases, &mut runners);
        let expected = "drop/aos and drop/soa must agree, but they first differ at step 17, \
                        in body balls[2]: x is 4.0 against 4.01";
        assert!(
            matches!(&messages[..], [only] if only.starts_with(expected)),
            "{messages:?}"
        );
    }
}
