//! The window's icon: a sun half sunk in water.

use macroquad::miniquad::conf::Icon;

use crate::app::kit::theme;

pub fn icon() -> Icon {
    Icon { small: pixels(16), medium: pixels(32), big: pixels(64) }
}

/// Red, green, blue and alpha, row by row.
fn pixels<const BYTES: usize>(side: usize) -> [u8; BYTES] {
    std::array::from_fn(|byte| {
        let [x, y] = [byte / 4 % side, byte / 4 / side].map(|pixel| (pixel as f32 + 0.5) / side as f32 - 0.5);
        let covered = |depth: f32| (0.5 + depth * side as f32).clamp(0.0, 1.0);
        let colour = theme::PANEL
            .lerp_to_gamma(theme::ORANGE, covered(0.27 - x.hypot(y + 0.04)))
            .lerp_to_gamma(theme::BLUE, 0.8 * covered(y - 0.1 - 0.04 * (12.0 * x).sin()));
        let [red, green, blue, _] = colour.to_array();
        [red, green, blue, (255.0 * covered(0.5 - x.hypot(y))) as u8][byte % 4]
    })
}
