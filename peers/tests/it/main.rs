//! Both adapters against scenes with known answers.

mod meaning;
mod play;
mod reporting;
