//! What values are read against: the files, the parameters, and the names that `Repeat` and
//! `Place` add.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::diagnostic::{Diagnostic, Mistake, Scope, Span, quote};
use super::files::Files;
use super::syntax::Node;

pub struct Context<'a> {
    pub files: &'a Files,
    pub text: &'a str,
    pub params: HashMap<&'a str, f64>,
    /// By name: the list of a prefab's entries.
    pub prefabs: HashMap<&'a str, &'a Node>,
    pub seed: Cell<u64>,
    /// How often a value was used that can differ from scope to scope.
    pub scoped_reads: Cell<u64>,
    /// A tree: a [`Scope`] is a frame's number, from 1, and stands for the frames above it too.
    frames: RefCell<Vec<Frame>>,
}

/// One step on the way from the top of the scenario to a value.
#[derive(Clone, Copy)]
struct Frame {
    parent: Scope,
    step: Step,
    /// Where it is written.
    site: Span,
    /// The index's, the value's or the prefab's name. It may be empty.
    name: Span,
    value: f64,
    /// Stands for the whole way, so that each round and each placing draws other numbers.
    hash: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Repeat,
    /// One name of a `Place`'s `with`.
    With,
    Place,
    Include,
}

impl<'a> Context<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self {
            files,
            text: &files.text,
            params: HashMap::new(),
            prefabs: HashMap::new(),
            seed: Cell::new(1),
            scoped_reads: Cell::new(0),
            frames: RefCell::default(),
        }
    }

    /// Adds a frame below `parent`.
    pub fn enter(&self, parent: Scope, step: Step, site: &Node, name: Span, value: f64) -> Scope {
        let hash = match step {
            Step::Repeat => scramble(self.hash(parent), value as u64),
            Step::With => self.hash(parent),
            Step::Place | Step::Include => {
                scramble(self.hash(parent), 1 << 32 | self.files.site_number(site))
            }
        };
        let mut frames = self.frames.borrow_mut();
        frames.push(Frame {
            parent,
            step,
            site: site.span,
            name,
            value,
            hash,
        });
        Scope(frames.len() as u32)
    }

    /// Drops the frames that were made after `scope`.
    pub fn forget_after(&self, scope: Scope) {
        self.frames.borrow_mut().truncate(scope.0 as usize);
    }

    fn frame(&self, scope: Scope) -> Option<Frame> {
        let place = scope.0.checked_sub(1)?;
        Some(self.frames.borrow()[place as usize])
    }

    /// Innermost first.
    fn frames(&self, scope: Scope) -> impl Iterator<Item = Frame> {
        std::iter::successors(self.frame(scope), |frame| self.frame(frame.parent))
    }

    fn hash(&self, scope: Scope) -> u64 {
        self.frame(scope).map_or(0, |frame| frame.hash)
    }

    fn variables(&self, scope: Scope) -> impl Iterator<Item = (&'a str, f64)> {
        let binds = |frame: &Frame| {
            matches!(frame.step, Step::Repeat | Step::With) && frame.name.start < frame.name.end
        };
        (self.frames(scope).filter(binds)).map(|frame| (frame.name.of(self.text), frame.value))
    }

    /// The value of `$name`. The innermost of that name hides the others.
    pub fn value(&self, scope: Scope, name: &str) -> Option<f64> {
        let variable = self.variables(scope).find(|&(other, _)| other == name);
        self.scoped_reads
            .update(|reads| reads + u64::from(variable.is_some()));
        (variable.map(|(_, value)| value)).or_else(|| self.params.get(name).copied())
    }

    /// Whether `$name` is one of the `params` here.
    pub fn is_param(&self, scope: Scope, name: &str) -> bool {
        self.params.contains_key(name) && self.variables(scope).all(|(other, _)| other != name)
    }

    /// Whether an index or a `with` hides any of the `params` here.
    pub fn hides_a_param(&self, scope: Scope) -> bool {
        self.variables(scope)
            .any(|(name, _)| self.params.contains_key(name))
    }

    /// Every `$name` that can be used here, sorted.
    pub fn names(&self, scope: Scope) -> Vec<&'a str> {
        let variables = self.variables(scope).map(|(name, _)| name);
        let mut names: Vec<_> = variables.chain(self.params.keys().copied()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// How many prefabs and files deep a scope is, and whether the prefab of this name is one.
    pub fn nesting(&self, scope: Scope, prefab: Option<&str>) -> (usize, bool) {
        let nests = |frame: &Frame| matches!(frame.step, Step::Place | Step::Include);
        (self.frames(scope).filter(nests)).fold((0, false), |(depth, found), frame| {
            let is_it = frame.step == Step::Place && Some(frame.name.of(self.text)) == prefab;
            (depth + 1, found || is_it)
        })
    }

    /// A number in `0.0..1.0` for the `call`th `random` of a node. It depends on the way there and
    /// not on the order of reading, so a value that is read twice is the same both times.
    pub fn random(&self, scope: Scope, node: &Node, call: u64) -> f64 {
        self.scoped_reads.update(|reads| reads + 1);
        let parts = [self.hash(scope), self.files.site_number(node), call];
        let bits = parts
            .into_iter()
            .fold(scramble(0, self.seed.get()), scramble);
        (bits >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Shows a mistake at its own place, with the way there.
    pub fn diagnostic(&self, mistake: Mistake) -> Diagnostic {
        let way = self.frames(mistake.scope).filter_map(|frame| {
            let (name, value) = (frame.name.of(self.text), frame.value);
            let step = match frame.step {
                Step::Repeat if name.is_empty() => format!("in round {value} of the `Repeat`"),
                Step::Repeat => format!("where {} is {value}, in the `Repeat`", quote(name)),
                Step::With => return None,
                Step::Place => format!("in the prefab {}, placed", quote(name)),
                Step::Include => "included".to_owned(),
            };
            Some(format!("{step} at {}", self.files.position(frame.site)))
        });
        (way.take(Diagnostic::MOST_STEPS)).fold(self.files.diagnostic(mistake), |error, step| {
            error.via(&step)
        })
    }
}

/// Folds a word into a hash, with the finaliser of SplitMix64.
fn scramble(hash: u64, word: u64) -> u64 {
    let mut bits = hash.wrapping_add(word.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
