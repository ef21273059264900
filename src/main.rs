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

#[cfg(feature = "window")]
fn open_window(arguments: WindowArguments) -> Result<(), Failure> {
    use flingbox::app::platform::{self, Benchmark, Errand, WindowOptions};
    use flingbox::app::shell::{App, Folders, Launch};

    let WindowArguments { files, stepping, size, screenshot, frames, benchmark } = arguments;
    let benchmark = benchmark.map(|seconds| Errand::Benchmark(Benchmark::new(seconds)));
    let errand = screenshot.map(|path| Errand::Screenshot { path, frames }).or(benchmark);
    // An errand neither depends on the user's settings nor touches their saved worlds.
    let folders = Folders::of_user().filter(|_| errand.is_none());
    let app = App::new(&Launch { files, method: stepping.method, substeps: stepping.substeps, folders })?;
    platform::run(app, WindowOptions { size, errand }).map_err(Failure::input)
}

#[cfg(not(feature = "window"))]
fn open_window(_: WindowArguments) -> Result<(), Failure> {
    Err(Failure::input("this build has no window; use `flingbox run`, or build with the `window` feature"))
}
