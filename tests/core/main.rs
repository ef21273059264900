//! What both worlds share: scene files, the timeline, the command line and the architecture.

/// Calls `$run($check)` for the orbit world and for the tank.
macro_rules! for_both_worlds {
    ($run:ident, $check:ident) => {
        $run::<flingbox::sim::orbit::OrbitWorld>($check);
        $run::<flingbox::sim::tank::TankWorld>($check);
    };
}

mod architecture;
mod command_line;
mod commands;
mod files;
mod monkey;
mod scenes;
mod text;
mod timeline;
