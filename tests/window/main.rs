//! The window's panels and gestures, played through `egui_kittest`. No display is needed.

#![cfg(feature = "window")]

mod driver;
mod model_panels;
mod monkey;
mod orbit_panels;
mod shell;
mod tank_panels;
