//! Reads `expect`.

use super::compiler::Compiler;
use super::names::{Kind, wrong_kind};
use crate::program::{Check, Measure, Scope, Subject};
use crate::read::scenario::{CheckInfo, CheckStatus, When};
use crate::read::text::diagnostic::Checked;
use crate::read::text::values::{Fields, Item};

impl<'a> Compiler<'a> {
    pub fn read_checks(&mut self, items: &[Item<'a>]) -> Checked<Vec<CheckInfo>> {
        let infos = items
            .iter()
            .map(|&item| self.check(item).map_err(|m| m.within(item.scope)));
        let infos = infos.collect::<Checked<Vec<_>>>()?;
        let cut = infos.iter().filter(|c| c.status == CheckStatus::CutBySteps);
        self.warn_of_cut(cut.count(), "check");
        Ok(infos)
    }

    fn check(&mut self, item: Item<'a>) -> Checked<CheckInfo> {
        let fields = item.record("Check", &["of", "measure", "min", "max", "when", "only_if"])?;
        let measure = (fields.need("measure")?).keyword("measure", Measure::NAMES, Measure::ALL)?;
        let applies = applies(fields)?;
        let of = self.subject(fields, measure, applies)?;
        let min = fields.optional("min", Item::float)?;
        let max = fields.optional("max", Item::float)?;
        match (min, max) {
            (None, None) => {
                let mistake = item.mistake("this check has no bound, so it cannot fail");
                return Err(mistake.hint("give it a `min`, a `max`, or both"));
            }
            (Some(min), Some(max)) if applies && min > max => {
                let message = format!("`min` is {min}, above `max`, {max}: no value can pass");
                return Err(fields.need("min")?.mistake(message));
            }
            _ => {}
        }
        let when = fields.optional("when", |when| self.when(when, applies))?;
        let when = when.unwrap_or(When::End);
        let (step, cut) = match when {
            When::End => (
                Some(self.program.steps),
                self.program.steps != self.file_steps,
            ),
            When::Always => (None, false),
            When::Step(step) => (Some(step), step > self.program.steps),
        };
        let status = match (applies, cut) {
            (false, _) => CheckStatus::OtherParams,
            (true, true) => CheckStatus::CutBySteps,
            (true, false) => {
                self.program.checks.push(Check {
                    of,
                    measure,
                    min: min.unwrap_or(f32::NEG_INFINITY),
                    max: max.unwrap_or(f32::INFINITY),
                    step,
                });
                CheckStatus::Active(self.program.checks.len() - 1)
            }
        };
        Ok(CheckInfo {
            of: match of {
                Subject::World => String::new(),
                Subject::Query(name) => self.query_names.list[name as usize].to_owned(),
                _ => self.names.describe(fields.need("of")?)?,
            },
            measure: Measure::NAMES[measure as usize],
            when,
            min,
            max,
            status,
        })
    }

    fn subject(&mut self, fields: Fields<'a>, measure: Measure, applies: bool) -> Checked<Subject> {
        let name = Measure::NAMES[measure as usize];
        match (fields.get("of"), measure.scope()) {
            (None, Scope::World) => Ok(Subject::World),
            (Some(of), Scope::World) => Err(of
                .mistake(format!("`{name}` is a measure of the whole world"))
                .hint("remove `of`")),
            (Some(of), Scope::Query) => (self
                .query_names
                .find(of, Measure::OF_CASTS.contains(&measure).then_some(name)))
            .map(Subject::Query),
            (Some(of), scope) => match self.names.target(of, applies)? {
                (Kind::Bodies, _) if scope == Scope::Joint => {
                    Err(wrong_kind(of, Kind::Joints, name))
                }
                (Kind::Bodies, target) => Ok(Subject::Bodies(target)),
                (_, target) if scope == Scope::Joint || measure == Measure::Alive => {
                    Ok(Subject::Joints(target))
                }
                _ => Err(wrong_kind(of, Kind::Bodies, name)),
            },
            (None, scope) => {
                let what = match scope {
                    Scope::Joint => "joints",
                    Scope::Query => "query",
                    _ => "bodies",
                };
                Err((fields.need("measure")?)
                    .mistake(format!("`{name}` needs the {what} to measure"))
                    .hint("add `of: \"name\"`"))
            }
        }
    }

    fn when(&self, item: Item, applies: bool) -> Checked<When> {
        match item.variant("time", &["End", "Step", "Always"])? {
            "End" => item.fields(&[]).map(|_| When::End),
            "Always" => item.fields(&[]).map(|_| When::Always),
            _ if applies => {
                (self.step_within_run(item.inner("Step(60)")?, "check")).map(When::Step)
            }
            _ => item.inner("Step(60)")?.bits().map(When::Step),
        }
    }
}

/// Whether the parameters have the values that the check's `only_if` asks for.
fn applies(fields: Fields) -> Checked<bool> {
    let mut applies = true;
    for (key, wanted) in fields.optional("only_if", Item::map)?.unwrap_or_default() {
        applies &= key.param(key.text()?)? == wanted.number()?;
    }
    Ok(applies)
}
