//! The real window: its loop, its input and its pixels.

mod benchmark;
mod icon;
mod input;
mod quality;
mod screen;
mod screenshot;
mod window;

pub use benchmark::Benchmark;
pub use window::{Errand, WindowOptions, run};
