//! The window: the only code that knows macroquad and egui.

pub mod camera;
pub mod render;
