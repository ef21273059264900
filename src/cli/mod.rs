//! The command line: `run` and `float`.

mod arguments;
mod failure;
mod float;
mod orbit_output;
mod output;
mod run;
mod tank_output;
mod times;

pub use arguments::{Arguments, Command, SteppingArguments, WindowArguments};
pub use failure::Failure;
