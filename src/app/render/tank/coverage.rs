//! Which parts of the view the bodies take up, so that no pixels are spent on the rest.

use glam::{Vec2, Vec3Swizzles};

use super::vessel::Vertex;
use super::{Shelter, Solid, TankPicture};
use crate::app::render::gpu::Triangles;
use crate::app::render::viewport::Viewport;

/// Dry parts are looked for in this many cells each way.
const CELLS: usize = 32;
/// The bodies' layer grows and shrinks in steps of this many pixels.
const LAYER_STEP: f32 = 96.0;

pub struct Coverage {
    /// The lower left corner of a rectangle around all bodies, in pixels from the view's.
    pub corner: Vec2,
    /// That rectangle's size in pixels.
    pub size: Vec2,
    /// A bit for each cell of each row, set where part of a body may be dry.
    dry_rows: [u64; CELLS],
}

impl Coverage {
    pub fn new(picture: &TankPicture, view: &Viewport) -> Self {
        let trough =
            picture.level() + picture.waves.heights.iter().fold(0.0_f32, |low, height| low.min(*height));
        let (mut low, mut high, mut dry_rows) = (Vec2::ONE, Vec2::ZERO, [0; CELLS]);
        for solid in &picture.solids {
            let [from, to] = bounds_on_screen(solid, view);
            (low, high) = (low.min(from), high.max(to));
            let is_outside = solid.centre.xz().abs().cmpgt(picture.size.xz() / 2.0).any();
            if is_outside
                || solid.shelter != Shelter::Open
                || solid.centre.y + solid.half_size.length() > trough
            {
                let [first, end] =
                    [(from * CELLS as f32).floor(), (to * CELLS as f32).ceil()].map(|at| at.as_usizevec2());
                dry_rows
                    .iter_mut()
                    .take(end.y)
                    .skip(first.y)
                    .for_each(|row| *row |= (1 << end.x) - (1 << first.x));
            }
        }
        // The margin stays clear, so whatever is looked up beyond it is clear too.
        let corner = (low * view.size).floor() - 2.0;
        let size = ((high * view.size + 2.0 - corner) / LAYER_STEP).ceil().max(Vec2::ONE) * LAYER_STEP;
        Self { corner, size, dry_rows }
    }

    /// The cells that may hold dry parts, in clip coordinates.
    pub fn dry_cells(&self) -> Triangles<Vertex> {
        let mut triangles = Triangles::default();
        for (y, mut row) in self.dry_rows.into_iter().enumerate() {
            while row != 0 {
                let first = row.trailing_zeros() as usize;
                let count = (row >> first).trailing_ones() as usize;
                row &= u64::MAX << (first + count);
                triangles.grid(1, 1, |right, top| {
                    let cell = Vec2::new((first + right * count) as f32, (y + top) as f32);
                    Vertex { position: (cell / CELLS as f32 * 2.0 - 1.0).extend(0.0) }
                });
            }
        }
        triangles
    }
}

/// The lower left and upper right corners of a rectangle that holds a solid, as shares of the view.
fn bounds_on_screen(solid: &Solid, view: &Viewport) -> [Vec2; 2] {
    let (seen, radius) = (view.lens.seen(solid.centre.as_dvec3()), f64::from(solid.half_size.length()));
    let [near, far] =
        [-radius, radius].map(|shift| view.half_view() * (seen.z + shift).max(view.lens.near()));
    let (low, high) = (seen.xy() - radius, seen.xy() + radius);
    [(low / near).min(low / far), (high / near).max(high / far)]
        .map(|clip| (clip.as_vec2() / 2.0 + 0.5).max(Vec2::ZERO).min(Vec2::ONE))
}
