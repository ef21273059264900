//! The tank against theory: shapes, both methods, waves, hulls, commands and scene files.

mod commands;
mod cuts;
mod faults;
mod hulls;
mod properties;
mod reference;
mod repeatability;
mod scenes;
mod support;
mod waves;
