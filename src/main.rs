//! The `flingbox` program: the window, or a subcommand that needs none.

use std::process::ExitCode;

use clap::Parser;
use flingbox::cli::{Arguments, Failure, WindowArguments};

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.command {
        Some(command) => command.execute(),
        None => open_window(arguments.window),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn open_window(_: WindowArguments) -> Result<(), Failure> {
    Err(Failure::input("this build has no window; use `flingbox run`, or build with the `window` feature"))
}
