//! A deterministic 2D rigid-body engine.
#![no_std]
