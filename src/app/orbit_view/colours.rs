//! The colours of bodies, and the scales that show speed and energy.

use egui::Color32;

use crate::app::kit::theme;
use crate::sim::orbit::{Body, Colour, Kind};

const PLANETS: [Color32; 5] = [
    Color32::from_rgb(214, 148, 104),
    Color32::from_rgb(126, 184, 226),
    Color32::from_rgb(226, 200, 144),
    Color32::from_rgb(140, 208, 178),
    Color32::from_rgb(206, 152, 196),
];

/// From slow to fast. It gets lighter and runs from blue to orange, so it needs no sense of red and green.
pub const SPEED_SCALE: [Color32; 4] = [
    Color32::from_rgb(66, 92, 228),
    theme::SKY,
    Color32::from_rgb(255, 226, 150),
    Color32::from_rgb(255, 122, 40),
];
/// From energy lost to energy gained.
pub const GAIN_SCALE: [Color32; 3] = [LOSS, Color32::from_gray(190), GAIN];
pub const GAIN: Color32 = Color32::from_rgb(255, 160, 40);
pub const LOSS: Color32 = Color32::from_rgb(70, 160, 255);

pub fn of_body(body: &Body) -> Color32 {
    match (body.look.colour, body.look.kind) {
        (Some(Colour([red, green, blue])), _) => Color32::from_rgb(red, green, blue),
        (None, Kind::Star) => Color32::from_rgb(255, 200, 110),
        (None, Kind::Planet) => PLANETS[body.id.0 as usize % PLANETS.len()],
        (None, Kind::Moon) => Color32::from_rgb(190, 190, 198),
        (None, Kind::Probe) => Color32::WHITE,
        (None, Kind::Asteroid) => Color32::from_rgb(176, 164, 146),
    }
}

/// The colour at `share` of the way along a scale of two or more.
pub fn along(scale: &[Color32], share: f64) -> Color32 {
    let place = share.clamp(0.0, 1.0) * (scale.len() - 1) as f64;
    let below = (place as usize).min(scale.len() - 2);
    scale[below].lerp_to_gamma(scale[below + 1], (place - below as f64) as f32)
}

/// The speeds at the two ends of [`SPEED_SCALE`], which is logarithmic between them.
#[derive(Clone, Copy, Debug)]
pub struct SpeedRange {
    pub slow: f64,
    pub fast: f64,
}

impl SpeedRange {
    pub const EMPTY: Self = Self { slow: f64::INFINITY, fast: 0.0 };

    pub fn include(&mut self, speed: f64) {
        (self.slow, self.fast) = (self.slow.min(speed), self.fast.max(speed));
    }

    /// Moves toward the speeds that were just seen, so that the colours don't flicker.
    pub fn ease(old: Option<Self>, seen: Self, seconds: f64) -> Option<Self> {
        if !(seen.fast.is_normal() && seen.slow.is_finite()) {
            return None;
        }
        let goal = Self { slow: seen.slow.clamp(seen.fast / 12.0, seen.fast / 1.5), fast: seen.fast };
        let eased = |from: f64, to: f64| from * (to / from).powf((3.0 * seconds).min(1.0));
        Some(
            old.map_or(goal, |old| Self {
                slow: eased(old.slow, goal.slow),
                fast: eased(old.fast, goal.fast),
            }),
        )
    }

    pub fn colour(self, speed: f64) -> Color32 {
        along(&SPEED_SCALE, (speed / self.slow).ln() / (self.fast / self.slow).ln())
    }
}
