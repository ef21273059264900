//! Turns real time into whole frames, so that the display's rate never changes a result.

/// Frames in a second at normal speed.
pub const FRAME_RATE: f64 = 60.0;

/// A longer gap between two draws is a stall, and is not caught up.
const LONGEST_GAP_S: f64 = 0.25;
/// Keeps 144 draws of 1/144 s from adding up to a hair under 60 frames.
const ROUNDING_FRAMES: f64 = 1e-6;

#[derive(Clone, Debug)]
pub struct FrameClock {
    /// Frames owed, and the share of the next one that has passed.
    owed: f64,
    /// Frames stepped over frames due, smoothed over about a second.
    kept_up: f64,
}

impl Default for FrameClock {
    fn default() -> Self {
        Self { owed: 0.0, kept_up: 1.0 }
    }
}

impl FrameClock {
    /// Lets real time pass, and takes out the frames that are now due.
    pub fn frames_due(&mut self, real_seconds: f64, speed: f64) -> u32 {
        self.owed += real_seconds.clamp(0.0, LONGEST_GAP_S) * speed * FRAME_RATE;
        let due = (self.owed + ROUNDING_FRAMES).floor();
        self.owed -= due;
        due as u32
    }

    /// Records what share of the time that was due has really been simulated.
    pub fn record(&mut self, share: f64, real_seconds: f64) {
        let share = share * (LONGEST_GAP_S / real_seconds).min(1.0);
        self.kept_up += (share - self.kept_up) * real_seconds.clamp(0.0, 0.5);
    }

    pub fn kept_up(&self) -> f64 {
        self.kept_up
    }

    /// How far drawing is from the frame before (0) to the latest (1).
    pub fn blend(&self) -> f64 {
        self.owed.clamp(0.0, 1.0)
    }
}
