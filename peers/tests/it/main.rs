//! Both adapters against scenes with known answers.

mod capture;
mod features;
mod meaning;
mod play;
mod reporting;
