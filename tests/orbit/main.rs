//! The orbit world: reference cases, the faults of other tools, edits, planning and scenes.

mod built_in;
mod classic;
mod commands;
mod faults;
mod geometry;
mod output;
mod planning;
mod reference;
mod scene_files;
mod support;
mod viewing;
