//! Turns an edit into the header's change, for which the lab works out the new mass.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate as abi;
use physlab_engine::{BodyDef, BodyKind, Compound, Handle, Mass, MassProperties, Shape};
use physlab_scenarios::{Edit, EngineError};

use super::convert::{self, vector};

/// What a body's mass follows from.
#[derive(Clone, Copy)]
pub struct Form {
    area: f32,
    /// Its mass at a density of 1.
    weight: f32,
    /// Of one kilogram. A one-sided chain cannot be dynamic.
    spread: Result<MassProperties, EngineError>,
}

impl Form {
    pub fn of(shape: &Shape) -> Self {
        let def = BodyDef {
            mass: Mass::Total(1.0),
            ..BodyDef::new(*shape)
        };
        Self {
            area: shape.area(),
            weight: shape.area(),
            spread: Ok(MassProperties::of(&def)),
        }
    }

    pub fn of_compound(compound: &Compound) -> Self {
        let def = BodyDef {
            mass: Mass::Total(1.0),
            ..BodyDef::without_shape()
        };
        let areas = (compound.pieces().iter())
            .map(|it| (it.shape.area(), compound.parts()[it.part].density));
        Self {
            area: areas.clone().map(|(area, _)| area).sum(),
            weight: areas.map(|(area, density)| area * density).sum(),
            spread: compound.mass(&def).map_err(EngineError::from),
        }
    }
}

/// Those of the living bodies.
pub type Forms = BTreeMap<Handle, Form>;

/// Gives `apply` the change for a body of this `form` and `mass`, and keeps the form up to date.
pub fn translate(
    edit: Edit,
    form: Option<&mut Form>,
    mass: f32,
    apply: impl Fn(&abi::Change) -> Result<(), EngineError>,
) -> Result<(), EngineError> {
    let plain = |kind, scalar, on: bool| {
        apply(&abi::Change {
            kind,
            scalar,
            bits: on.into(),
            ..Default::default()
        })
    };
    let (mut shapes, mut def) = (Vec::new(), BodyDef::without_shape());
    let (kind, new) = match edit {
        Edit::Enabled(on) => return plain(abi::SET_ENABLED, 0.0, on),
        Edit::Awake(on) => return plain(abi::SET_AWAKE, 0.0, on),
        Edit::GravityScale(value) => return plain(abi::SET_GRAVITY_SCALE, value, false),
        Edit::Friction(value) => return plain(abi::SET_FRICTION, value, false),
        Edit::Restitution(value) => return plain(abi::SET_RESTITUTION, value, false),
        Edit::SurfaceSpeed(value) => return plain(abi::SET_SURFACE_SPEED, value, false),
        Edit::RollingResistance(value) => return plain(abi::SET_ROLLING_RESISTANCE, value, false),
        Edit::Shape(shape) => {
            shapes.push(convert::shape(&BodyDef::new(*shape)));
            (abi::SET_SHAPE, Some(Form::of(shape)))
        }
        Edit::Shapes(compound) => {
            convert::shapes(compound, &mut shapes);
            (abi::SET_SHAPES, Some(Form::of_compound(compound)))
        }
        Edit::Kind(given) => {
            def = *given;
            (abi::SET_KIND, None)
        }
    };
    let form = form.ok_or(EngineError::Rejected(
        "the lab does not know the body's shapes",
    ))?;
    let mass = match (new, def.mass) {
        (Some(new), _) if new.area > 0.0 && form.area > 0.0 => mass * new.area / form.area,
        (Some(_), _) => mass,
        (None, _) if def.kind != BodyKind::Dynamic => 0.0,
        (None, Mass::Total(mass)) => mass,
        (None, Mass::Density(density)) => density * form.weight,
    };
    *form = new.unwrap_or(*form);
    let spread = if mass > 0.0 {
        form.spread?
    } else {
        MassProperties::default()
    };
    let body = abi::Body {
        mass,
        center: vector(spread.center),
        inertia: mass * spread.inertia,
        ..convert::body(&def, None, &shapes)?
    };
    apply(&abi::Change {
        kind,
        body: &body,
        ..Default::default()
    })
}
