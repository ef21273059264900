//! The window: the only code that knows macroquad and egui.

pub mod camera;
pub mod kit;
pub mod pane;
pub mod render;
