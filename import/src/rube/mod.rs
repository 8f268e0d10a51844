//! Scenes of the R.U.B.E. editor, and any Box2D 2 world that the b2dJson library has written.

mod bodies;
mod filters;
mod joints;
mod json;

use std::collections::HashSet;

use crate::error::Problem;
use crate::geometry::as_written;
use crate::level::Level;
use crate::limits::{self, Tally};
use crate::losses::{CUSTOM_PROPERTIES, counted};
use crate::options::Options;
use crate::tree;

pub fn read(text: &str, options: &Options) -> Result<Level, Problem> {
    if !options.layers.is_empty() || options.pixels_per_metre.is_some() {
        return Err(Problem::OptionsOfAMap);
    }
    let scene: json::Scene = tree::json::typed(text)?;
    let mut level = Level::default();
    level.settings.gravity = as_written(scene.gravity.point());
    level.settings.sleep = scene.allow_sleep;
    level.continuous = Some(scene.continuous_physics);
    if scene.steps_per_second.0 > 0.0 {
        level.settings.hz = scene.steps_per_second.0;
    }

    let filters = filters::Filters::new(scene.body.as_deref().unwrap_or_default());
    let mut points = Tally::new(limits::POINTS);
    for (index, body) in scene.body.iter().flatten().enumerate() {
        let body = bodies::convert(
            body,
            scene.allow_sleep,
            &filters,
            &mut points,
            &mut level.losses,
        )
        .map_err(|problem| within("body", index, problem))?;
        level.bodies.push(body);
    }
    if level.bodies.is_empty() {
        return Err(Problem::NoBodies);
    }
    let body_names: HashSet<&str> = level.bodies.iter().map(|body| body.name.as_str()).collect();
    for (index, joint) in scene.joint.iter().flatten().enumerate() {
        let joint = joints::convert(joint, &level.bodies, &mut level.losses)
            .map_err(|problem| within("joint", index, problem))?;
        if let Some(mut joint) = joint {
            // Joints and bodies cannot share a group.
            while body_names.contains(joint.name.as_str()) {
                joint.name += " joint";
            }
            level.joints.push(joint);
        }
    }

    let shapes = level.bodies.iter().map(|body| body.parts.len()).sum();
    level.summary.push(format!(
        "took {} with {}, and {}",
        counted(level.bodies.len(), "body", "bodies"),
        counted(shapes, "shape", "shapes"),
        counted(level.joints.len(), "joint", "joints"),
    ));
    if scene.velocity_iterations.is_some() {
        let summary =
            "the default solver, which every engine has, stands in for Box2D 2's iterations";
        level.summary.push(summary.to_owned());
    }
    level
        .losses
        .dropped(scene.image.map_or(0, |images| images.len()), "images");
    level
        .losses
        .dropped(scene.custom_properties.len(), CUSTOM_PROPERTIES);
    Ok(level)
}

fn within(what: &str, index: usize, problem: Problem) -> Problem {
    match problem {
        Problem::Malformed(why) => Problem::Malformed(format!("{what} {index} {why}")),
        other => other,
    }
}
