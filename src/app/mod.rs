//! The window: the only code that knows macroquad and egui.
