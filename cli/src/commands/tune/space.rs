//! The arrangements that a scene can tell apart, and the steps that lead from one to the next.

use physlab_engine::FieldGroup::{self, Cold, Force, Travel, Velocity};
use physlab_engine::{Block, BroadPhase, Declaration};
use physlab_reports::words;
use physlab_scenarios::{Feature, Features, Program};

pub const STRUCTS: Block = Block::Bodies(1);
/// From this size up, each number of a block has whole cache lines to itself.
const LINE_BODIES: u32 = 16;
/// Structs, a vector, a cache line, several lines, and columns.
const BLOCKS: [Block; 5] = [
    STRUCTS,
    Block::Bodies(8),
    Block::Bodies(LINE_BODIES),
    Block::Bodies(64),
    Block::All,
];

#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub groups: Vec<FieldGroup>,
    pub block: Block,
}

fn array(groups: &[FieldGroup], block: Block) -> Array {
    Array {
        groups: groups.to_vec(),
        block,
    }
}

fn each_alone(groups: &[FieldGroup], block: Block) -> Vec<Array> {
    groups.iter().map(|group| array(&[*group], block)).collect()
}

/// Every group in its array, in the one form that [`Space::arrange`] gives all its equals.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrangement(pub Vec<Array>);

impl Arrangement {
    pub fn declaration(&self) -> Declaration {
        let add = |all: Declaration, it: &Array| all.with_array(&it.groups, it.block);
        let declared = self.0.iter().try_fold(Declaration::new(), add);
        declared.expect("each group is in one array")
    }
}

/// One thing about an arrangement, and the arrangement without it.
pub struct Choice {
    pub made: String,
    pub instead: String,
    pub other: Arrangement,
}

pub struct Space {
    /// The groups that some step reads or writes, and the others.
    used: Vec<FieldGroup>,
    pub idle: Vec<FieldGroup>,
    blocks: Vec<Block>,
}

fn uses(program: &Program, group: FieldGroup) -> bool {
    let (features, collides) = (
        program.features(),
        program.settings().broadphase != BroadPhase::Off,
    );
    let is_solved = collides || features.intersects(Features::JOINTS);
    program.copies_bodies()
        || match group {
            Travel | Cold => is_solved,
            // The kernel that scales gravity is the one that applies forces.
            Force => program.applies_forces() || features.contains(Feature::GravityScale),
            _ => true,
        }
}

impl Space {
    pub fn of(programs: &[&Program]) -> Self {
        let bodies = programs.iter().map(|it| it.peak_bodies()).max();
        Self::new(
            |group| programs.iter().any(|it| uses(it, group)),
            bodies.unwrap_or(0),
        )
    }

    pub fn new(is_used: impl Fn(FieldGroup) -> bool, bodies: u32) -> Self {
        let (used, idle) = FieldGroup::ALL.iter().partition(|group| is_used(**group));
        // A block that holds every body is a set of columns.
        let is_columns =
            |block: &Block| matches!(*block, Block::Bodies(size @ LINE_BODIES..) if size >= bodies);
        let blocks = BLOCKS.into_iter().filter(|it| !is_columns(it)).collect();
        Self { used, idle, blocks }
    }

    pub fn arrangement_of(&self, declaration: &Declaration) -> Arrangement {
        let arrays = declaration.arrays();
        self.arrange(arrays.map(|(groups, block)| array(groups, block)).collect())
    }

    /// Takes out what a step cannot see: the order of the arrays, how columns are shared among
    /// them, the order of numbers that have lines of their own, and where the idle groups lie
    /// unless that is between used ones. Those go last, as one array of structs.
    fn arrange(&self, given: Vec<Array>) -> Arrangement {
        let (mut arrays, mut columns) = (Vec::new(), Vec::new());
        for it in given {
            match it.block {
                Block::All => columns.extend(self.used_of(&it)),
                _ => arrays.push(it),
            }
        }
        arrays.push(array(&columns, Block::All));
        arrays.retain(|it| !self.used_of(it).is_empty());
        for it in &mut arrays {
            if !has_order(it.block) {
                it.groups.sort_by_key(|group| *group as u8);
            }
        }
        arrays.sort_by_key(|it| it.groups.iter().map(|group| *group as u8).min());
        let mut left = FieldGroup::ALL.to_vec();
        left.retain(|group| !arrays.iter().any(|it| it.groups.contains(group)));
        arrays.extend((!left.is_empty()).then(|| array(&left, STRUCTS)));
        Arrangement(arrays)
    }

    pub fn used_of(&self, array: &Array) -> Vec<FieldGroup> {
        let groups = array.groups.iter().copied();
        groups.filter(|group| self.used.contains(group)).collect()
    }

    /// Its arrays without the idle groups.
    fn bare(&self, arrangement: &Arrangement) -> Vec<Array> {
        let arrays = arrangement
            .0
            .iter()
            .map(|it| array(&self.used_of(it), it.block));
        arrays.filter(|it| !it.groups.is_empty()).collect()
    }

    /// Places to start from, besides the built-ins, that are far from each other.
    pub fn starts(&self) -> Vec<Arrangement> {
        let among = |wanted: &[FieldGroup], is_in| {
            let used = self.used.iter().copied();
            Vec::from_iter(used.filter(|group| wanted.contains(group) == is_in))
        };
        let mut starts = Vec::new();
        for block in [STRUCTS, Block::Bodies(8)] {
            starts.push(vec![
                array(&among(&[Force, Cold], false), block),
                array(&among(&[Force, Cold], true), STRUCTS),
            ]);
        }
        // What a contact gathers in structs, and what is walked through in order in any way.
        let gathered = among(&[Velocity, Travel], true);
        for block in [STRUCTS, Block::All] {
            let walked = each_alone(&among(&[Velocity, Travel], false), block);
            starts.push([vec![array(&gathered, STRUCTS)], walked].concat());
        }
        starts.push(each_alone(&self.used, Block::Bodies(8)));
        starts.into_iter().map(|it| self.arrange(it)).collect()
    }

    /// The arrangements that differ by one block, one group's place, or the joining of two arrays.
    pub fn neighbours(&self, arrangement: &Arrangement) -> Vec<Arrangement> {
        let arrays = self.bare(arrangement);
        let mut all = vec![self.arrange(arrays.clone())];
        let mut with = |edit: &dyn Fn(&mut Vec<Array>)| {
            let mut edited = arrays.clone();
            edit(&mut edited);
            all.push(self.arrange(edited));
        };
        for (from, Array { groups, .. }) in arrays.iter().enumerate() {
            for &block in &self.blocks {
                with(&|arrays| arrays[from].block = block);
            }
            for to in (0..arrays.len()).filter(|to| *to != from) {
                with(&|arrays| {
                    arrays[from].groups.clear();
                    arrays[to].groups.extend(groups);
                });
            }
            for (place, &group) in groups.iter().enumerate() {
                for &block in &self.blocks {
                    with(&|arrays| {
                        arrays[from].groups.remove(place);
                        arrays.push(array(&[group], block));
                    });
                }
                for to in 0..arrays.len() {
                    with(&|arrays| {
                        arrays[from].groups.remove(place);
                        arrays[to].groups.push(group);
                    });
                }
            }
        }
        all
    }

    pub fn choices(&self, arrangement: &Arrangement) -> Vec<Choice> {
        let (arrays, mut choices) = (&arrangement.0, Vec::<Choice>::new());
        let mut add = |made: String, instead: &str, other: Vec<Array>| {
            let (instead, other) = (instead.to_owned(), self.arrange(other));
            if other != *arrangement && choices.iter().all(|it| it.other != other) {
                choices.push(Choice {
                    made,
                    instead,
                    other,
                });
            }
        };
        for (place, own) in arrays.iter().enumerate() {
            let (groups, block) = (&own.groups, own.block);
            let replaced = |by: Vec<Array>| [&arrays[..place], &by, &arrays[place + 1..]].concat();
            let used = self.used_of(own);
            if used.is_empty() {
                continue;
            }
            let made = |how| format!("{} {how}", names(&used));
            if used != *groups {
                add(
                    made("beside groups that no step reads"),
                    "apart from them",
                    replaced(vec![array(&used, block)]),
                );
            }
            for other in [STRUCTS, Block::All] {
                add(
                    format!("{} {}", names(&used), shape(block)),
                    &shape(other),
                    replaced(vec![array(groups, other)]),
                );
            }
            if block == Block::All {
                add(
                    made("in columns"),
                    "each in structs of its own",
                    replaced(each_alone(groups, STRUCTS)),
                );
            }
            add(
                made("in one array"),
                "in one array each",
                replaced(each_alone(groups, block)),
            );
            let mut usual = groups.clone();
            usual.sort_by_key(|group| *group as u8);
            add(
                made("in that order"),
                &format!("in the order {}", names(&usual)),
                replaced(vec![array(&usual, block)]),
            );
        }
        if let [first, _, ..] = &self.bare(arrangement)[..] {
            let instead = format!("all in one, {}", shape(first.block));
            add(
                "Several arrays".to_owned(),
                &instead,
                vec![array(&self.used, first.block)],
            );
        }
        if arrays.last().is_some_and(|it| it.groups == self.idle) {
            let mut mixed = self.bare(arrangement);
            mixed[0].groups.extend(&self.idle);
            let instead = format!("in one array with {}", names(&self.used_of(&mixed[0])));
            add(format!("{} apart", names(&self.idle)), &instead, mixed);
        }
        choices
    }

    /// In one line, which tells it from every other: `[Velocity Travel] [Pose]×8 [Mass]×All`.
    pub fn describe(&self, arrangement: &Arrangement) -> String {
        let arrays = arrangement
            .0
            .iter()
            .filter(|it| !self.used_of(it).is_empty());
        let described = arrays.map(|it| {
            let names = Vec::from_iter(it.groups.iter().map(|group| group.name())).join(" ");
            match it.block {
                STRUCTS => format!("[{names}]"),
                Block::Bodies(bodies) => format!("[{names}]×{bodies}"),
                _ => format!("[{names}]×All"),
            }
        });
        Vec::from_iter(described).join(" ")
    }
}

/// Whether the order of an array's groups decides which of them share a cache line.
fn has_order(block: Block) -> bool {
    matches!(block, Block::Bodies(..LINE_BODIES))
}

pub fn names(groups: &[FieldGroup]) -> String {
    words::list(groups.iter().map(|group| group.name()), groups.len())
}

pub fn shape(block: Block) -> String {
    match block {
        STRUCTS => "in structs".to_owned(),
        Block::Bodies(bodies) => format!("in blocks of {bodies}"),
        _ => "in columns".to_owned(),
    }
}
