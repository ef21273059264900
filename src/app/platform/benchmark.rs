//! Times the real window, for `--benchmark`.

use std::io::Write;
use std::time::{Duration, Instant};

use crate::app::render::Quality;

#[derive(Clone, Debug)]
pub struct Benchmark {
    started: Instant,
    length: Duration,
    /// When each frame was drawn, from the start.
    drawn_at: Vec<Duration>,
    /// What each frame spent on the worlds and the panels.
    own_times: Vec<Duration>,
}

impl Benchmark {
    /// Make it as the program starts, since the first frame is timed from then.
    pub fn new(seconds: u16) -> Self {
        let length = Duration::from_secs(seconds.into());
        Self { started: Instant::now(), length, drawn_at: Vec::new(), own_times: Vec::new() }
    }

    /// Says whether the time is up.
    pub(super) fn note_frame(&mut self, own_time: Duration) -> bool {
        self.drawn_at.push(self.started.elapsed());
        self.own_times.push(own_time);
        self.drawn_at.len() > 1 && self.started.elapsed() > self.drawn_at[0] + self.length
    }

    pub(super) fn print(&self, quality: Quality) {
        let gaps: Vec<_> = self.drawn_at.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let rate = gaps.len() as f64 / gaps.iter().sum::<Duration>().as_secs_f64();
        let spread = |mut times: Vec<Duration>| {
            times.sort();
            let [median, high] =
                [50, 99].map(|percent| times[times.len() * percent / 100].as_secs_f64() * 1e3);
            format!("median {median:.2} ms, 99th percentile {high:.2} ms")
        };
        // With no one reading, there is nothing left to do.
        let _ = writeln!(
            std::io::stdout(),
            "first frame:       {} ms\nframes a second:   {rate:.1} at {quality:?} quality\n\
             whole frame:       {}\nworlds and panels: {}",
            self.drawn_at[0].as_millis(),
            spread(gaps),
            spread(self.own_times.clone())
        );
    }
}
