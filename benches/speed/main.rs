//! Times each feature on small and large inputs: `cargo bench`, or `cargo bench -- WORD` for some of them.
//!
//! Each case runs in a process of its own, so that its peak memory can be read. Nothing is drawn here; the
//! real window is timed by `flingbox --benchmark 10`.

mod cases;
mod inputs;

use std::process::{Child, Command};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

const CHILD_FLAG: &str = "--in-this-process";

pub struct Case {
    pub name: &'static str,
    /// What is varied, such as a count of bodies; a case with nothing to vary has one size of 0.
    pub sizes: &'static [usize],
    pub run: fn(usize) -> Duration,
}

pub fn timed<R>(work: impl FnOnce() -> R) -> Duration {
    let started = Instant::now();
    std::hint::black_box(work());
    started.elapsed()
}

/// The median of several runs.
pub fn typical<R>(runs: usize, mut work: impl FnMut() -> R) -> Duration {
    let mut times: Vec<_> = (0..runs).map(|_| timed(&mut work)).collect();
    times.sort();
    times[runs / 2]
}

/// Of a running process, or `self`. Only Linux says.
fn peak_megabytes(process: &str) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some(kilobytes.parse::<u64>().ok()? / 1000)
}

/// The peak memory of a program that the case has run, which then stands for the case's own.
static PROGRAM_MEGABYTES: AtomicU64 = AtomicU64::new(0);

/// Returns when the program has ended, if the system reports memory at all.
pub fn watch_memory(program: &Child) {
    while let Some(megabytes) = peak_megabytes(&program.id().to_string()) {
        PROGRAM_MEGABYTES.store(megabytes, Relaxed);
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [flag, index, size] = &arguments[..]
        && flag == CHILD_FLAG
    {
        let (case, size) = (&cases::ALL[index.parse::<usize>().unwrap()], size.parse().unwrap());
        let milliseconds = (case.run)(size).as_secs_f64() * 1e3;
        let size = if size == 0 { String::new() } else { size.to_string() };
        let peak = Some(PROGRAM_MEGABYTES.load(Relaxed)).filter(|peak| *peak > 0).or(peak_megabytes("self"));
        let memory = peak.map(|megabytes| format!("{megabytes} MB")).unwrap_or_default();
        return println!("{:<62}{size:>9}{milliseconds:>12.2} ms{memory:>9}", case.name);
    }
    for (index, case) in cases::ALL.iter().enumerate() {
        for size in case.sizes.iter().filter(|_| arguments.iter().all(|word| case.name.contains(word))) {
            let mut child = Command::new(std::env::current_exe().unwrap());
            assert!(
                child.args([CHILD_FLAG, &index.to_string(), &size.to_string()]).status().unwrap().success()
            );
        }
    }
}
