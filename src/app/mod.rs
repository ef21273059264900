//! The window: the only code that knows macroquad and egui.

pub mod camera;
pub mod kit;
pub mod model_view;
pub mod orbit_view;
pub mod pane;
pub mod platform;
pub mod render;
pub mod shell;
pub mod tank_view;
