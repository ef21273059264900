//! The real window: its loop, its input and its pixels.

mod input;
mod quality;
mod screenshot;
mod window;

pub use window::{Shot, WindowOptions, run};
