//! Both adapters against scenes with known answers.

mod features;
mod meaning;
mod play;
mod reporting;
