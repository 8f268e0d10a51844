//! The graph of constraints: how contacts and joints are coloured, ordered and shared among threads.

mod balance;
pub(crate) mod colour;
mod constraint;
mod plan;
mod regions;
mod schedule;
mod validate;

pub(crate) use balance::balance;
pub(crate) use constraint::{
    Constraints, FIRST_ZONE_BUCKET, IDLE_BUCKET, OVERFLOW_BUCKET, SENSOR_BUCKET,
};
pub(crate) use plan::plan;
pub(crate) use regions::{BORDER, Regions};
pub(crate) use schedule::Schedule;
pub(crate) use validate::validate;
