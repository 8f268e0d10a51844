//! The joints: a fixed world's room for them, each slot with its joint, and the free slots.

use super::words::{Reader, Result, Writer, require};
use crate::base::error::OutOfMemory;
use crate::base::error::SnapshotError::{self, Damaged};
use crate::base::handle::Handle;
use crate::base::math::{Rotation, Vec2};
use crate::base::memory::{NONE, Pool};
use crate::bodies::Place;
use crate::graph::colour::JOINTS;
use crate::joints::{
    BrokenJoint, JointDef, JointError, JointHandle, JointKind, Joints, Motor, Spring, State,
};
use crate::world::World;
use alloc::vec::Vec;

/// What a slot holds.
const VACANT: u32 = 0;
const REVOLUTE: u32 = 1;
const PRISMATIC: u32 = 2;
const WHEEL: u32 = 3;
const DISTANCE: u32 = 4;
const ROPE: u32 = 5;
const WELD: u32 = 6;
const TARGET: u32 = 7;
const APART: u32 = 8;

fn room(world: &World) -> u32 {
    (world.settings.limits()).map_or(0, |limits| limits.joints.get())
}

fn are_used(world: &World) -> bool {
    room(world) > 0 || !world.joints.are_exact || !world.joints.slots.all.is_empty()
}

pub(super) fn write(world: &World, out: &mut Writer) {
    if !are_used(world) {
        return;
    }
    let joints = &world.joints;
    out.words(&[room(world), joints.slots.all.len() as u32]);
    for (slot, entry) in (0..).zip(joints.slots.all.iter()) {
        out.words(&[entry.generation]);
        if entry.place == Place::NOWHERE {
            out.words(&[VACANT]);
        } else {
            write_joint(joints, slot, out);
        }
    }
    let mut free: Vec<u32> = joints.slots.free().collect();
    free.reverse();
    out.words(&free);
}

fn write_joint(joints: &Joints, slot: u32, out: &mut Writer) {
    let joint = &joints.all[slot as usize];
    let def = &joint.def;
    let (kind, size) = match def.kind {
        JointKind::Revolute => (REVOLUTE, Vec2::ZERO),
        JointKind::Prismatic { axis } => (PRISMATIC, axis),
        JointKind::Wheel { axis } => (WHEEL, axis),
        JointKind::Distance { length } => (DISTANCE, Vec2::new(length, 0.0)),
        JointKind::Rope { length } => (ROPE, Vec2::new(length, 0.0)),
        JointKind::Weld => (WELD, Vec2::ZERO),
        JointKind::Target { max } => (TARGET, Vec2::new(max, 0.0)),
        JointKind::Apart => (APART, Vec2::ZERO),
    };
    out.words(&[kind]);
    for vector in [size, def.anchor_a, def.anchor_b, def.reference.axis()] {
        out.numbers(&[vector.x, vector.y]);
    }
    write_optional(out, def.limits.map(<[f32; 2]>::from));
    write_optional(
        out,
        def.spring
            .map(|spring| [spring.hz, spring.damping, spring.target]),
    );
    write_optional(out, def.motor.map(|motor| [motor.speed, motor.max]));
    out.words(&[
        def.collide.into(),
        joint.bodies[0],
        joint.bodies[1],
        (joint.colour - JOINTS.start).into(),
    ]);
    out.numbers(&joints.state(slot));
}

fn write_optional<const N: usize>(out: &mut Writer, numbers: Option<[f32; N]>) {
    out.words(&[numbers.is_some().into()]);
    out.numbers(numbers.as_ref().map_or(&[], |numbers| numbers));
}

fn read_optional(input: &mut Reader, count: usize) -> Result<Option<[f32; 4]>> {
    input.flag()?.then(|| input.numbers(count)).transpose()
}

pub(super) fn read(world: &mut World, input: &mut Reader) -> Result<()> {
    require(input.word()? == room(world))?;
    let (slots, bodies) = (input.count()?, world.bodies.slots.all.len());
    match world.settings.limits() {
        Some(limits) => require(slots <= limits.joints.get() as usize)?,
        None => world.joints.reserve_slots(slots, bodies)?,
    }
    for _ in 0..slots {
        let slot = world.joints.slots.add_vacant(input.word()?);
        match input.word()? {
            VACANT => {}
            kind => read_joint(world, slot, kind, input)?,
        }
    }
    let (slots, mut bottom) = (&mut world.joints.slots, None);
    while !input.is_empty() {
        // A slot on the stack has a link, unless it is the bottom one.
        let slot = input.word()?;
        let entry = slots.all.get(slot as usize).ok_or(Damaged)?;
        require(entry.place == Place::NOWHERE && entry.first_link == NONE && bottom != Some(slot))?;
        slots.push(slot);
        bottom = bottom.or(Some(slot));
    }
    Ok(())
}

fn read_definition(kind: u32, input: &mut Reader) -> Result<JointDef> {
    let size = input.vector()?;
    let def = JointDef {
        kind: match kind {
            REVOLUTE => JointKind::Revolute,
            PRISMATIC => JointKind::Prismatic { axis: size },
            WHEEL => JointKind::Wheel { axis: size },
            DISTANCE => JointKind::Distance { length: size.x },
            ROPE => JointKind::Rope { length: size.x },
            WELD => JointKind::Weld,
            TARGET => JointKind::Target { max: size.x },
            APART => JointKind::Apart,
            _ => return Err(Damaged),
        },
        anchor_a: input.vector()?,
        anchor_b: input.vector()?,
        reference: Rotation::from_axis(input.vector()?),
        limits: read_optional(input, 2)?.map(|[low, high, ..]| (low, high)),
        spring: read_optional(input, 3)?.map(|[hz, damping, target, _]| Spring {
            hz,
            damping,
            target,
        }),
        motor: read_optional(input, 2)?.map(|[speed, max, ..]| Motor { speed, max }),
        collide: input.flag()?,
        break_force: f32::INFINITY,
        break_torque: f32::INFINITY,
    };
    require(def.validate().is_ok()).map(|()| def)
}

fn read_joint(world: &mut World, slot: u32, kind: u32, input: &mut Reader) -> Result<()> {
    let def = read_definition(kind, input)?;
    let (ends @ [a, b], colour) = ([input.word()?, input.word()?], input.byte()?);
    let slots = &world.bodies.slots.all;
    let lives = |body: u32| {
        slots
            .get(body as usize)
            .is_some_and(|entry| entry.place != Place::NOWHERE)
    };
    require(a != b && (a == NONE || lives(a)) && lives(b))?;
    let mut state = State::default();
    input.fill(&mut state)?;
    world
        .make_room_for_joint(&def, false)
        .map_err(|error| match error {
            JointError::OutOfMemory => SnapshotError::from(OutOfMemory),
            _ => Damaged,
        })?;
    let (joints, bodies) = (&mut world.joints, &mut world.bodies);
    joints.add(
        bodies,
        ends,
        &def,
        (Some(slot), Some(colour.saturating_add(JOINTS.start))),
    );
    joints.set_state(slot, state);
    // Unless the section of forces follows, every substep was like the last.
    let others = f32::from(world.tuning.substeps - 1);
    joints.set_earlier(
        slot,
        joints
            .last_impulse(bodies, slot)
            .map(|impulse| impulse * others),
    );
    // The solver relies on islands sleeping whole.
    let is_awake = |body| bodies.is_awake(bodies.slots.place(body));
    require(joints.all[slot as usize].class.dynamic != [true; 2] || is_awake(a) == is_awake(b))
}

/// Whether joints are exact. Then for each, the sums that its force and torque are read from, and its overload.
pub(super) fn write_forces(world: &World, out: &mut Writer) {
    if !are_used(world) {
        return;
    }
    out.words(&[world.joints.are_exact.into()]);
    for slot in world.joints.living() {
        out.numbers(&world.joints.earlier(slot));
        out.words(&[world.joints.all[slot as usize]
            .overload
            .cast_unsigned()
            .into()]);
    }
}

pub(super) fn read_forces(world: &mut World, input: &mut Reader) -> Result<()> {
    world.joints.are_exact = input.flag()?;
    for slot in 0..world.joints.slots.all.len() as u32 {
        if world.joints.is_living(slot) {
            let mut earlier = [0.0; 3];
            input.fill(&mut earlier)?;
            world.joints.set_earlier(slot, earlier);
            world.joints.all[slot as usize].overload = input.byte()?.cast_signed();
        }
    }
    Ok(())
}

/// What breaks each joint, and then those that have just broken.
pub(super) fn write_strengths(world: &World, out: &mut Writer) {
    if world.joints.breakable == 0 && world.joints.broken.is_empty() {
        return;
    }
    for slot in world.joints.living() {
        let def = &world.joints.all[slot as usize].def;
        out.numbers(&[def.break_force, def.break_torque]);
    }
    for broken in &world.joints.broken {
        out.long(broken.joint.to_bits());
        out.words(&[broken.a.is_some().into()]);
        out.long(broken.a.map_or(0, Handle::to_bits));
        out.long(broken.b.to_bits());
        out.numbers(&[broken.force.x, broken.force.y, broken.torque]);
    }
}

pub(super) fn read_strengths(world: &mut World, input: &mut Reader) -> Result<()> {
    let joints = &mut world.joints;
    for slot in 0..joints.slots.all.len() {
        if joints.is_living(slot as u32) {
            let def = &mut joints.all[slot].def;
            (def.break_force, def.break_torque) = (input.number()?, input.number()?);
            require(def.validate().is_ok())?;
            joints.breakable += usize::from(def.can_break());
        }
    }
    joints.broken.reserve_total(joints.slots.all.len())?;
    while !input.is_empty() {
        require(joints.broken.len() < joints.slots.all.len())?;
        let (joint, has_a) = (JointHandle::from_bits(input.long()?), input.flag()?);
        let [a, b] = [input.long()?, input.long()?].map(Handle::from_bits);
        let (a, force, torque) = (has_a.then_some(a), input.vector()?, input.number()?);
        joints.broken.push(BrokenJoint {
            joint,
            a,
            b,
            force,
            torque,
        });
    }
    Ok(())
}
