//! `flingbox run`: steps a scene without a window.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::output::{Format, Output};
use super::times::{End, Span};
use super::{Failure, SteppingArguments};
use crate::progress::Progress;
use crate::scene::{Document, SceneError, SceneWorld, WorldKind};
use crate::sim::Refusal;
use crate::sim::orbit::OrbitWorld;
use crate::sim::tank::TankWorld;
use crate::text::significant;

/// The most frames in one run.
const MAX_FRAMES: f64 = 1e9;
/// Times that differ by less than this share of a frame are the same time, rounded differently.
const SLACK_FRAMES: f64 = 1e-6;
/// A run shorter than this shows no progress bar.
const QUIET_TIME: Duration = Duration::from_millis(500);

/// What `run` prints of a world.
pub trait Report: SceneWorld {
    fn write_state(&self, output: &mut Output) -> io::Result<()>;

    fn write_event(&self, event: &Self::Event, output: &mut Output) -> io::Result<()>;

    /// Events that are still under way when the run ends.
    fn unfinished_events(&self) -> Vec<Self::Event> {
        Vec::new()
    }

    /// Whether the scene's time unit is known to be the second.
    fn counts_seconds(&self) -> bool {
        true
    }

    /// The scene's time at a date.
    fn time_of_date(&self, _date: &str) -> Result<f64, Refusal> {
        Err(Refusal("--until is a date, but the scene has no epoch; give a time, such as 10s".into()))
    }
}

#[derive(Debug, Args)]
#[command(allow_negative_numbers = true)]
pub struct RunArguments {
    /// A scene file, or a built-in scene's name
    scene: PathBuf,
    /// When to stop, from the scene's start: a number in its unit, or with s, h, d or y; or a date
    #[arg(long, value_name = "T")]
    until: End,
    /// Also print the state this often, at the ends of frames
    #[arg(long, value_name = "T")]
    every: Option<Span>,
    /// Simulated time in one frame [default: the scene's]
    #[arg(long, value_name = "T")]
    frame_time: Option<Span>,
    #[command(flatten)]
    stepping: SteppingArguments,
    /// How to print
    #[arg(long, value_name = "F", ignore_case = true, value_enum, default_value_t)]
    format: Format,
}

impl RunArguments {
    pub fn execute(self) -> Result<(), Failure> {
        let text = Document::read(&self.scene)?;
        let document = Document::parse(&text, &self.scene)?;
        match document.kind() {
            WorldKind::Orbit => self.run::<OrbitWorld>(document),

            WorldKind::Tank => self.run::<TankWorld>(document),
        }
    }

    fn run<W: Report>(&self, document: Document) -> Result<(), Failure> {
        let progress = Progress::default();
        let mut world: W = document.build(&progress)?.world;
        for note in progress.take_notes() {
            writeln!(io::stderr(), "flingbox: {}", crate::text::for_terminal(&note))?;
        }
        let schedule = self.schedule(&mut world)?;
        let mut output = Output::new(self.format);
        let outcome = self.play(&mut world, &schedule, &mut output);
        output.flush()?;
        outcome
    }

    /// Applies the flags to the world, and works out when to stop and to print.
    fn schedule<W: Report>(&self, world: &mut W) -> Result<Schedule, Failure> {
        let seconds = world.counts_seconds();
        let frame_time = self.frame_time.map(|span| span.in_scene(seconds, "--frame-time")).transpose()?;
        let stepping = world.stepping().with(self.stepping.method, self.stepping.substeps, frame_time)?;
        world.set_stepping(stepping);
        let every = self.every.map(|span| span.in_scene(seconds, "--every")).transpose()?;
        let until = match &self.until {
            End::Time(span) => world.time() + span.in_scene(seconds, "--until")?,
            End::Date(date) => world.time_of_date(date)?,
        };
        let (start, frame_time) = (world.time(), world.stepping().frame_time());
        if until < start {
            let problem = "--until lies before the scene's start; give a later date";
            return Err(SceneError::new(&self.scene, problem).into());
        }
        let frames = ((until - start) / frame_time - SLACK_FRAMES).ceil().max(f64::from(until > start));
        if frames > MAX_FRAMES {
            return Err(Failure::input(format_args!(
                "that is {} frames, past the limit of {MAX_FRAMES:e}; lower --until or raise --frame-time",
                significant(frames, 3)
            )));
        }
        Ok(Schedule { start, until, frame_time, frames: frames as u64, every })
    }

    fn play<W: Report>(
        &self,
        world: &mut W,
        schedule: &Schedule,
        output: &mut Output,
    ) -> Result<(), Failure> {
        let mut progress = TerminalProgress::new();
        let mut events = Vec::new();
        world.write_state(output)?;
        for frame in 1..=schedule.frames {
            let end = schedule.end_of(frame);
            while world.time() < end {
                world.step_to(end, &mut events).map_err(|diverged| {
                    SceneError::new(
                        &self.scene,
                        format_args!("before time {}, {diverged}", significant(end, 6)),
                    )
                })?;
                for event in events.drain(..) {
                    progress.print(output, |output| world.write_event(&event, output))?;
                }
                progress.show((world.time() - schedule.start) / (schedule.until - schedule.start));
            }
            if frame == schedule.frames {
                for event in world.unfinished_events() {
                    progress.print(output, |output| world.write_event(&event, output))?;
                }
            }
            if schedule.prints_after(frame) {
                progress.print(output, |output| world.write_state(output))?;
            }
        }
        Ok(())
    }
}

/// The frames of a run, in the scene's time unit.
struct Schedule {
    start: f64,
    until: f64,
    frame_time: f64,
    frames: u64,
    every: Option<f64>,
}

impl Schedule {
    fn end_of(&self, frame: u64) -> f64 {
        if frame == self.frames { self.until } else { self.start + frame as f64 * self.frame_time }
    }

    /// Whether this frame is the last, or the first to end at or after a multiple of `every`.
    fn prints_after(&self, frame: u64) -> bool {
        let is_due = |every: f64| {
            let prints = |frame: u64| ((frame as f64 + SLACK_FRAMES) * self.frame_time / every).floor();
            every <= self.frame_time || prints(frame) > prints(frame - 1)
        };
        frame == self.frames || self.every.is_some_and(is_due)
    }
}

/// A bar on standard error, if that is a terminal and the run turns out to be long.
struct TerminalProgress {
    /// `None` without a terminal.
    started: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl TerminalProgress {
    const STEPS: u64 = 1000;

    fn new() -> Self {
        Self { started: io::stderr().is_terminal().then(Instant::now), bar: None }
    }

    fn show(&mut self, share: f64) {
        if self.started.is_some_and(|started| started.elapsed() > QUIET_TIME) {
            let bar = self.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left");
                ProgressBar::new(Self::STEPS)
                    .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            });
            bar.set_position((share * Self::STEPS as f64) as u64);
        }
    }

    /// Prints with the bar out of the way.
    fn print(
        &self,
        output: &mut Output,
        write: impl FnOnce(&mut Output) -> io::Result<()>,
    ) -> io::Result<()> {
        match &self.bar {
            Some(bar) => bar.suspend(|| write(output).and_then(|()| output.flush())),
            None => write(output),
        }
    }
}
