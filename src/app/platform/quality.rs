//! Finds the best graphics quality that this machine draws smoothly.

use crate::app::render::Quality;

/// Frames are judged in stretches of this length, by their median.
const STRETCH_SECONDS: f64 = 1.0;
/// Frames this quick, as a 60 Hz display allows, leave room for more.
const QUICK_SECONDS: f64 = 1.0 / 55.0;
/// High quality is only worth it while it is smooth.
const SMOOTH_SECONDS: f64 = 1.0 / 45.0;
const SLOW_SECONDS: f64 = 1.0 / 30.0;

pub struct AutomaticQuality {
    current: Quality,
    /// The best that has not yet proved too slow for this size of window.
    ceiling: Quality,
    frame_seconds: Vec<f64>,
    elapsed_seconds: f64,
}

impl Default for AutomaticQuality {
    fn default() -> Self {
        Self {
            current: Quality::Medium,
            ceiling: Quality::High,
            frame_seconds: Vec::new(),
            elapsed_seconds: 0.0,
        }
    }
}

impl AutomaticQuality {
    pub fn current(&self) -> Quality {
        self.current
    }

    pub fn window_resized(&mut self) {
        *self = Self { current: self.current, ..Self::default() };
    }

    /// Notes a frame. `own_seconds` went on the worlds and panels, which no quality makes quicker.
    pub fn record(&mut self, seconds: f64, own_seconds: f64) {
        self.frame_seconds.push(seconds - own_seconds);
        self.elapsed_seconds += seconds;
        if self.elapsed_seconds < STRETCH_SECONDS || self.frame_seconds.len() < 5 {
            return;
        }
        self.frame_seconds.sort_by(f64::total_cmp);
        let median = self.frame_seconds[self.frame_seconds.len() / 2];
        let (lower, higher, limit) = match self.current {
            Quality::Low => (Quality::Low, Quality::Medium, f64::INFINITY),
            Quality::Medium => (Quality::Low, Quality::High, SLOW_SECONDS),
            Quality::High => (Quality::Medium, Quality::High, SMOOTH_SECONDS),
        };
        if median > limit {
            (self.current, self.ceiling) = (lower, lower);
        } else if median < QUICK_SECONDS {
            self.current = higher.min(self.ceiling);
        }
        self.frame_seconds.clear();
        self.elapsed_seconds = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The quality after ten seconds on a machine that takes so long to draw at low, medium and high.
    fn settled(draw_seconds: [f64; 3], own_seconds: f64) -> Quality {
        let (mut quality, mut time) = (AutomaticQuality::default(), 0.0);
        while time < 10.0 {
            let seconds = draw_seconds[quality.current() as usize] + own_seconds;
            quality.record(seconds, own_seconds);
            time += seconds;
        }
        quality.current()
    }

    #[test]
    fn quality_settles_on_the_best_that_is_smooth() {
        assert_eq!(settled([0.016, 0.016, 0.016], 0.0), Quality::High);
        assert_eq!(settled([0.010, 0.016, 0.040], 0.0), Quality::Medium);
        assert_eq!(settled([0.012, 0.050, 0.100], 0.0), Quality::Low);
    }

    #[test]
    fn a_slow_world_does_not_lower_the_quality() {
        assert_eq!(settled([0.002, 0.003, 0.004], 0.1), Quality::High);
    }
}
