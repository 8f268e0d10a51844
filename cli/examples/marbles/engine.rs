//! Stands for your engine: frictionless circles, with every pair tested in every substep.

use physlab::engine::Vec2;

#[derive(Clone, Copy)]
pub struct Marble {
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    /// 0 for a marble that nothing can push.
    pub inverse_mass: f32,
}

/// Two marbles that met, by their slots.
pub struct Hit {
    pub slots: [usize; 2],
    pub normal: Vec2,
    pub point: Vec2,
    pub gap: f32,
    pub impulse: f32,
}

#[derive(Default)]
pub struct Table {
    pub slots: Vec<Option<Marble>>,
    /// Those of the last substep.
    pub hits: Vec<Hit>,
}

impl Table {
    pub fn substep(&mut self, seconds: f32, gravity: Vec2, margin: Option<f32>) {
        for marble in self
            .slots
            .iter_mut()
            .flatten()
            .filter(|marble| marble.inverse_mass > 0.0)
        {
            marble.velocity += gravity * seconds;
        }
        self.hits.clear();
        if let Some(margin) = margin {
            for second in 0..self.slots.len() {
                (0..second).for_each(|first| self.collide([first, second], seconds, margin));
            }
        }
        for marble in self.slots.iter_mut().flatten() {
            marble.position += marble.velocity * seconds;
        }
    }

    fn collide(&mut self, slots: [usize; 2], seconds: f32, margin: f32) {
        let Ok([Some(a), Some(b)]) = self.slots.get_disjoint_mut(slots) else {
            return;
        };
        let (offset, softness) = (b.position - a.position, a.inverse_mass + b.inverse_mass);
        let distance = offset.length();
        let gap = distance - a.radius - b.radius;
        if gap >= margin || distance == 0.0 || softness == 0.0 {
            return;
        }
        // They may close the gap in this substep, and no more. An overlap shrinks by a tenth.
        let normal = offset * distance.recip();
        let allowed = if gap > 0.0 { gap } else { 0.1 * gap } / seconds;
        let impulse = ((a.velocity - b.velocity).dot(normal) - allowed).max(0.0) / softness;
        a.velocity -= normal * (impulse * a.inverse_mass);
        b.velocity += normal * (impulse * b.inverse_mass);
        self.hits.push(Hit {
            slots,
            normal,
            point: a.position + normal * a.radius,
            gap,
            impulse,
        });
    }
}
