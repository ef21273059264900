//! The star field and the faint glow of the galaxy behind it.

use egui::Color32;
use glam::{DVec2, DVec3, Vec3};

use crate::app::render::flat::FlatVertex;
use crate::app::render::gpu::Triangles;
use crate::app::render::noise::{fractal, smoothstep};
use crate::app::render::strokes::Strokes;
use crate::app::render::viewport::{FARTHEST, Viewport};

const STARS: usize = 14_000;
/// The glow is smooth, so it is worked out only at the corners of this many cells each way.
const GLOW_CELLS: usize = 13;
/// Chosen so that the band crosses the view from above.
const GALACTIC_POLE: Vec3 = Vec3::new(0.62, 0.775, 0.12);

struct Star {
    direction: DVec3,
    /// In points.
    radius: f32,
    colour: Color32,
}

pub struct Sky {
    stars: Vec<Star>,
    glow: Triangles<FlatVertex>,
    /// The axes and field of view for which the glow was worked out.
    glow_view: (DVec3, DVec3, DVec2),
}

impl Sky {
    pub fn new() -> Self {
        let mut random = fastrand::Rng::with_seed(7);
        let stars = (0..STARS).map(|_| random_star(&mut random)).collect();
        Self { stars, glow: Triangles::default(), glow_view: Default::default() }
    }

    pub fn glow(&mut self, view: &Viewport) -> &Triangles<FlatVertex> {
        let (lens, half) = (view.lens, view.half_view());
        if self.glow_view != (lens.right, lens.up, half) {
            self.glow_view = (lens.right, lens.up, half);
            self.glow = Triangles::default();
            self.glow.grid(GLOW_CELLS, GLOW_CELLS, |column, row| {
                let at = DVec2::new(column as f64, row as f64) / GLOW_CELLS as f64 * 2.0 - 1.0;
                let colour = glow_toward(view.toward(at).normalize().as_vec3()).extend(1.0).to_array();
                FlatVertex { clip: [at.x as f32, at.y as f32, 0.0, 1.0], colour }
            });
        }
        &self.glow
    }

    pub fn stars<'a>(&self, view: &'a Viewport) -> Strokes<'a> {
        let mut strokes = Strokes::new(view);
        let half = view.half_view();
        for star in &self.stars {
            let seen = view.lens.turned(star.direction);
            if seen.truncate().abs().cmplt(half * seen.z).all() {
                let radius = star.radius * view.pixels_per_point;
                strokes.disc(view.place(seen).with_z(FARTHEST as f32), radius, radius, star.colour);
            }
        }
        strokes
    }
}

fn random_star(random: &mut fastrand::Rng) -> Star {
    let height = random.f32() * 2.0 - 1.0;
    let around = glam::Vec2::from_angle(random.f32() * std::f32::consts::TAU);
    let direction = (around * (1.0 - height * height).sqrt()).extend(height);
    let flatten = if random.f32() < 0.35 { 0.85 } else { 0.0 };
    let direction = direction - GALACTIC_POLE * direction.dot(GALACTIC_POLE) * flatten;
    // Kept dim and small, so that no star is taken for a body.
    let brightness = random.f32().powi(7);
    let hue = Vec3::new(1.0, 0.82, 0.65).lerp(Vec3::new(0.68, 0.8, 1.0), random.f32().sqrt());
    let [r, g, b] = (hue * (50.0 + 170.0 * brightness)).to_array().map(|channel| channel as u8);
    let colour = Color32::from_rgb_additive(r, g, b);
    Star { direction: direction.normalize().as_dvec3(), radius: 1.2 + 0.7 * brightness, colour }
}

fn glow_toward(direction: Vec3) -> Vec3 {
    let latitude = direction.dot(GALACTIC_POLE) + 0.05 * fractal(direction * 4.0 + 9.0, 2);
    let clouds = smoothstep(-0.9, 0.9, fractal(direction * 7.0, 3));
    let band = (-(latitude / 0.17).powi(2)).exp() * (0.25 + clouds);
    let warmth = smoothstep(-0.5, 0.6, fractal(direction * 3.0 + 4.0, 2));
    let hue = Vec3::new(0.022, 0.05, 0.095).lerp(Vec3::new(0.07, 0.04, 0.09), warmth);
    Vec3::new(0.012, 0.017, 0.038) + hue * (band + 0.12 * clouds)
}
