//! Where the camera stands to show a whole tank.

use egui::{Rect, vec2};
use glam::DVec3;

use super::palette;
use crate::app::camera::{Camera, Pose, Up};

const PITCH: f64 = 0.4;
/// Kept free at the foot of the picture for the materials and the hint, in points.
const FOOT: f32 = 100.0;
/// A picture wider than this keeps the tank clear of the inspector's card, which is so wide.
const WIDE: f32 = 1000.0;
const SIDE_CARD: f32 = 236.0;

/// From the front and a little above, with the tank low in the picture to leave room for throws.
pub fn home(size: DVec3, rect: Rect) -> Pose {
    let rect = Rect::from_min_size(rect.min, rect.size().max(vec2(240.0, 240.0)));
    let mut room = rect.shrink2(vec2(18.0, 0.0));
    room.min += vec2(palette::width(rect), 0.13 * rect.height());
    room.max.y -= FOOT;
    if rect.width() > WIDE {
        room.max.x -= SIDE_CARD;
        room.min.x += (0.25 * (rect.width() - WIDE)).min(SIDE_CARD - palette::width(rect));
    }

    let pose =
        Pose { target: DVec3::Y * size.y / 2.0, distance: 6.0 * size.max_element(), yaw: 0.0, pitch: PITCH };
    let mut camera = Camera::new(Up::Y, pose);
    // Perspective makes this a fixed point, which a few rounds find.
    for _ in 0..12 {
        let lens = camera.lens(rect);
        let corner = |index: usize| DVec3::from([1, 2, 4].map(|bit| f64::from(index & bit != 0)));
        let corners: Vec<_> = (0..8)
            .filter_map(|index| lens.project((corner(index) - DVec3::new(0.5, 0.0, 0.5)) * size))
            .collect();
        let shown = Rect::from_points(&corners);
        let drop = ((room.height() - shown.height()) * 0.36).max(0.0);
        camera.pan(room.center() + vec2(0.0, drop) - shown.center(), rect);
        let excess = f64::from((shown.size() / room.size()).max_elem()).powf(0.7);
        camera.go_to(Pose { distance: lens.distance * excess, ..camera.goal() });
        camera.skip_easing();
    }
    camera.goal()
}
