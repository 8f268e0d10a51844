//! The player's own record of which bodies live, and in which group.
//!
//! Everything is indexed by the handle's slot, so memory follows the living bodies and not the
//! bodies ever made. Each group is a linked list in order of creation; one that is churned at
//! random also has a dense array to pick from, and one that is named by ranges a directory. Joints
//! have a roster of their own.

use alloc::vec::Vec;
use core::ops::Range;

use physlab_engine::{Handle, Vec2};

use super::directory::Directory;
use super::room::{cover, heap_bytes, with_room};
use crate::adapter::EngineError;
use crate::optional::IfActions;
use crate::program::{Action, MemberRange, Pick, Program, Target};
use crate::random::Random;
use crate::wire::wire_structs;

/// The end of a list.
pub(crate) const NONE: u32 = u32::MAX;
/// In place of a handle's bits.
pub(crate) const VACANT: u64 = u64::MAX;

/// Names a body or a joint as its scenario does: `group[index]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label {
    /// Groups are numbered from 1 in order of first mention. Group 0 holds the unnamed.
    pub group: u32,
    /// How many members of the group were made before this one.
    pub index: u32,
}

wire_structs! { Label { group, index } }

impl Label {
    /// Whether the scenario gave it a name.
    pub fn is_named(self) -> bool {
        self.group != 0
    }
}

/// How a body was made.
#[derive(Clone, Copy, Default)]
pub(crate) struct Origin {
    pub entry: u32,
    pub step: u32,
    pub position: Vec2,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Member {
    pub origin: Origin,
    pub label: Label,
    older: u32,
    newer: u32,
    /// Where the slot is in its group's `pool`.
    place: u32,
}

struct Group {
    oldest: u32,
    newest: u32,
    made: u32,
    /// The first of the program's named members that is still to be made, if it is of this group.
    next_named: u32,
    pool: IfActions<Option<Vec<u32>>>,
    directory: IfActions<Option<Directory>>,
}

pub(crate) struct Roster<'p> {
    /// Apart from `members`, so that reading every pose streams through handles alone.
    handles: Vec<u64>,
    members: Vec<Member>,
    groups: Vec<Group>,
    program: &'p Program,
    named_handles: Vec<u64>,
    living: u32,
}

#[inline]
pub(crate) fn slot_of(handle: Handle) -> u32 {
    (handle.to_bits() >> 32) as u32
}

impl<'p> Roster<'p> {
    /// Takes all the room that the program can need, so that playing allocates nothing.
    pub fn new(program: &'p Program, of_joints: bool) -> Result<Self, EngineError> {
        let mut groups = with_room(program.group_peaks.len())?;
        groups.extend(program.group_peaks.iter().map(|_| Group {
            oldest: NONE,
            newest: NONE,
            made: 0,
            next_named: NONE,
            pool: Default::default(),
            directory: Default::default(),
        }));
        for (named, &(group, _)) in program.named_members.iter().enumerate().rev() {
            groups[group as usize].next_named = named as u32;
        }
        for timed in program.actions.iter() {
            if let Action::Churn {
                on: Target::Group(group),
                pick: Pick::Random,
                ..
            } = timed.action
                && !of_joints
            {
                let peak = program.group_peaks[group as usize];
                (groups[group as usize].pool).make(|| with_room(peak as usize))?;
            }
        }
        for range in program.ranges.iter() {
            if range.of_joints == of_joints {
                let group = range.group as usize;
                (groups[group].directory).make(|| Directory::new(program.group_peaks[group]))?;
            }
        }
        let peak = match of_joints {
            true => program.peak_joints,
            false => program.peak_bodies,
        };
        let mut named_handles = with_room(program.named_members.len())?;
        named_handles.resize(program.named_members.len(), VACANT);
        Ok(Self {
            handles: with_room(peak as usize)?,
            members: with_room(peak as usize)?,
            groups,
            program,
            named_handles,
            living: 0,
        })
    }

    pub fn add(&mut self, handle: Handle, group: u32, origin: Origin) -> Result<(), EngineError> {
        let slot = slot_of(handle);
        self.open(slot)?;
        let list = &mut self.groups[group as usize];
        let member = &mut self.members[slot as usize];
        (member.origin, member.label.group) = (origin, group);
        if let Some(pool) = list.pool.get_mut() {
            member.place = pool.len() as u32;
            pool.push(slot);
        }
        self.living += 1;
        self.link(handle, group);
        Ok(())
    }

    pub fn remove(&mut self, slot: u32) {
        let Member { label, place, .. } = self.members[slot as usize];
        self.unlink(slot, label.group);
        self.handles[slot as usize] = VACANT;
        if let Some(pool) = self.groups[label.group as usize].pool.get_mut()
            && let Some(last) = pool.pop()
            && last != slot
        {
            pool[place as usize] = last;
            self.members[last as usize].place = place;
        }
        self.living -= 1;
    }

    /// Puts a new member of `group`, made as the one in `old` was, in that one's place. Churn does
    /// this for every body, inside the timed step, so it touches only what differs.
    #[inline]
    pub fn replace(
        &mut self,
        old: u32,
        handle: Handle,
        group: u32,
        step: u32,
    ) -> Result<(), EngineError> {
        self.unlink(old, group);
        let slot = slot_of(handle);
        if slot != old {
            self.relocate(old, slot)?;
        }
        self.members[slot as usize].origin.step = step;
        self.link(handle, group);
        Ok(())
    }

    #[inline(never)]
    fn relocate(&mut self, old: u32, slot: u32) -> Result<(), EngineError> {
        self.open(slot)?;
        let member = self.members[old as usize];
        self.members[slot as usize] = member;
        self.handles[old as usize] = VACANT;
        if let Some(pool) = self.groups[member.label.group as usize].pool.get_mut() {
            pool[member.place as usize] = slot;
        }
        Ok(())
    }

    /// Makes sure that a slot exists and is vacant.
    fn open(&mut self, slot: u32) -> Result<(), EngineError> {
        cover(&mut self.members, slot as usize, Member::default())?;
        cover(&mut self.handles, slot as usize, VACANT)?;
        match self.handles[slot as usize] {
            VACANT => Ok(()),
            _ => Err(EngineError::Rejected("two living bodies share a slot")),
        }
    }

    /// Makes a body the newest member of its group.
    #[inline]
    fn link(&mut self, handle: Handle, group: u32) {
        let (slot, list) = (slot_of(handle), &mut self.groups[group as usize]);
        let (index, older) = (list.made, list.newest);
        (list.made, list.newest) = (index.wrapping_add(1), slot);
        self.handles[slot as usize] = handle.to_bits();
        let member = &mut self.members[slot as usize];
        (member.label.index, member.older, member.newer) = (index, older, NONE);
        match self.members.get_mut(older as usize) {
            Some(older) => older.newer = slot,
            None => list.oldest = slot,
        }
        if self.program.named_members.get(list.next_named as usize) == Some(&(group, index)) {
            self.named_handles[list.next_named as usize] = handle.to_bits();
            list.next_named += 1;
        }
        if let Some(directory) = list.directory.get_mut() {
            directory.add(index, slot);
        }
    }

    #[inline]
    fn unlink(&mut self, slot: u32, group: u32) {
        let list = &mut self.groups[group as usize];
        let Member {
            label,
            older,
            newer,
            ..
        } = self.members[slot as usize];
        if let Some(directory) = list.directory.get_mut() {
            directory.remove(label.index);
        }
        match self.members.get_mut(older as usize) {
            Some(member) => member.newer = newer,
            None => list.oldest = newer,
        }
        match self.members.get_mut(newer as usize) {
            Some(member) => member.older = older,
            None => list.newest = older,
        }
    }

    /// The slot of the target's oldest living member.
    #[inline]
    pub fn first(&self, target: Target) -> Option<u32> {
        match target {
            Target::Group(group) => Some(self.groups[group as usize].oldest).filter(|&s| s != NONE),
            Target::Member(named) => {
                let handle = self.named_handle(named)?;
                // The label too, because a faulty engine may have given the handle out again.
                let label = self.label(handle)?;
                self.includes(target, label).then(|| slot_of(handle))
            }
            Target::Range(range) => self.first_in(self.program.ranges[range as usize]),
        }
    }

    #[inline(never)]
    pub fn first_in(&self, range: MemberRange) -> Option<u32> {
        self.directory(range)?.first(self.indices(range))
    }

    fn directory(&self, range: MemberRange) -> Option<&Directory> {
        self.groups[range.group as usize].directory.get()
    }

    /// The indices that a range stands for now.
    fn indices(&self, range: MemberRange) -> Range<u32> {
        let made = self.groups[range.group as usize].made;
        let index = |index: i32| u32::try_from(index).unwrap_or(made.saturating_add_signed(index));
        index(range.from)..index(range.to)
    }

    /// The slot of the target's next living member.
    #[inline]
    pub fn after(&self, target: Target, slot: u32) -> Option<u32> {
        let newer = self.members[slot as usize].newer;
        let belongs = match target {
            _ if newer == NONE => false,
            Target::Group(_) => true,
            _ => self.includes(target, self.member(newer).label),
        };
        belongs.then_some(newer)
    }

    /// The slots of the target's living members, oldest first.
    pub fn slots(&self, target: Target) -> impl Iterator<Item = u32> {
        core::iter::successors(self.first(target), move |&slot| self.after(target, slot))
    }

    #[inline]
    pub fn pick(&self, target: Target, pick: Pick, random: &mut Random) -> Option<u32> {
        match (target, pick) {
            (Target::Group(group), Pick::Random) => {
                let pool = self.groups[group as usize].pool.get()?;
                pool.get(random.below(pool.len() as u32) as usize).copied()
            }
            (Target::Group(group), Pick::Oldest) => {
                Some(self.groups[group as usize].oldest).filter(|&slot| slot != NONE)
            }
            (Target::Range(range), Pick::Random) => {
                let range = self.program.ranges[range as usize];
                self.directory(range)?.pick(self.indices(range), random)
            }
            _ => self.first(target),
        }
    }

    /// Whether the target names this body, living or not.
    pub fn includes(&self, target: Target, label: Label) -> bool {
        match target {
            Target::Group(group) => group == label.group,
            Target::Member(named) => {
                self.program.named_members[named as usize] == (label.group, label.index)
            }
            Target::Range(range) => {
                let range = self.program.ranges[range as usize];
                range.group == label.group && self.indices(range).contains(&label.index)
            }
        }
    }

    /// How many of the target's handles resolve. That of a named member is tried even when the
    /// roster knows that it is gone.
    pub fn count_resolving(&self, target: Target, resolves: &dyn Fn(Handle) -> bool) -> u32 {
        match target {
            Target::Member(named) => self.named_handle(named).is_some_and(resolves).into(),
            _ => self
                .slots(target)
                .filter(|&slot| resolves(self.handle(slot)))
                .count() as u32,
        }
    }

    /// The handle that a named member was given, living or not.
    fn named_handle(&self, named: u32) -> Option<Handle> {
        let bits = self.named_handles[named as usize];
        (bits != VACANT).then(|| Handle::from_bits(bits))
    }

    #[inline]
    pub fn handle(&self, slot: u32) -> Handle {
        Handle::from_bits(self.handles[slot as usize])
    }

    #[inline]
    pub fn member(&self, slot: u32) -> &Member {
        &self.members[slot as usize]
    }

    /// The label of a living body.
    pub fn label(&self, handle: Handle) -> Option<Label> {
        let slot = slot_of(handle);
        (self.handles.get(slot as usize) == Some(&handle.to_bits()))
            .then(|| self.member(slot).label)
    }

    /// The living bodies, in handle order.
    pub fn handles(&self) -> impl Iterator<Item = Handle> {
        let living = self.handles.iter().filter(|&&bits| bits != VACANT);
        living.map(|&bits| Handle::from_bits(bits))
    }

    pub fn living(&self) -> u32 {
        self.living
    }

    pub fn memory(&self) -> usize {
        let lookups = self.groups.iter().map(|group| {
            group.pool.get().map_or(0, heap_bytes)
                + group.directory.get().map_or(0, Directory::memory)
        });
        heap_bytes(&self.handles)
            + heap_bytes(&self.members)
            + heap_bytes(&self.groups)
            + heap_bytes(&self.named_handles)
            + lookups.sum::<usize>()
    }
}
