//! The program's flags.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use super::Failure;
use super::float::FloatArguments;
use super::run::RunArguments;
use crate::scene::builtin;
use crate::sim::{MAX_SUBSTEPS, Method};

/// A physics sandbox: fling probes past planets and drop things in water.
///
/// Without a command, it opens the window.
#[derive(Debug, Parser)]
#[command(name = "flingbox", version, args_conflicts_with_subcommands = true, after_help = builtin_names())]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: WindowArguments,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Step a scene without a window and print what happens
    #[command(after_help = builtin_names())]
    Run(RunArguments),
    /// Say whether a model floats upright, and by what margin
    Float(FloatArguments),
}

impl Command {
    pub fn execute(self) -> Result<(), Failure> {
        match self {
            Self::Run(arguments) => arguments.execute(),
            Self::Float(arguments) => arguments.execute(),
        }
    }
}

#[derive(Debug, Args)]
pub struct WindowArguments {
    /// A scene, a built-in scene's name, a model (STL, OBJ, 3MF) or a table of orbits
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub stepping: SteppingArguments,
    /// The window's size in pixels, such as 1280x800
    #[arg(long, value_name = "WxH", value_parser = window_size)]
    pub size: Option<[u16; 2]>,
    /// Save a picture of the window as a PNG file, then quit
    #[arg(long, value_name = "PNG")]
    pub screenshot: Option<PathBuf>,
    /// Frames to play before the screenshot, at 60 a second
    #[arg(long, value_name = "N", default_value_t = 60, requires = "screenshot")]
    pub frames: u16,
    /// Play for so many seconds, print the frame rate, then quit
    #[arg(long, value_name = "SECONDS", conflicts_with = "screenshot")]
    pub benchmark: Option<u16>,
}

/// Flags that take the place of a scene's own choices.
#[derive(Clone, Copy, Debug, Args)]
pub struct SteppingArguments {
    /// Equal steps in each frame [default: the scene's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SUBSTEPS)))]
    pub substeps: Option<u32>,
    /// How to step [default: the scene's]
    #[arg(long, value_name = "M", ignore_case = true, value_parser = method())]
    pub method: Option<Method>,
}

fn method() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(["accurate", "classic"])
        .map(|name| if name.eq_ignore_ascii_case("classic") { Method::Classic } else { Method::Accurate })
}

fn window_size(text: &str) -> Result<[u16; 2], &'static str> {
    let side = |pixels: &str| pixels.parse().ok().filter(|pixels| (320..=8192).contains(pixels));
    text.split_once(['x', 'X'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or("give a width and a height from 320 to 8192, such as 1280x800")
}

fn builtin_names() -> String {
    format!("Built-in scenes: {}", builtin::all().map(|scene| scene.name).collect::<Vec<_>>().join(", "))
}
