//! Draws space: the sky, then globes from far to near, then lines, dots and glows.

mod globes;
mod picture;
mod sky;
mod surfaces;
mod swarm;

use egui::Color32;
use macroquad::miniquad::{PassAction, ShaderError};
pub use picture::{Dot, Globe, Glow, Line, SpacePicture, Surface};

use super::Quality;
use super::flat::FlatPainter;
use super::gpu::{Gl, Recipe};
use super::strokes::{StrokePainter, Strokes};
use super::viewport::Viewport;
use globes::GlobePainter;
use sky::Sky;
use swarm::SwarmPainter;

/// More dots than this are quicker to plot into a texture than to draw as triangles.
const MOST_SINGLE_DOTS: usize = 3000;
/// A globe with a smaller radius, in points, is drawn as a dot.
const LEAST_GLOBE: f32 = 2.6;

pub struct SpaceRenderer {
    sky: Sky,
    flat: FlatPainter,
    depth_only: FlatPainter,
    globes: GlobePainter,
    swarm: SwarmPainter,
    strokes: StrokePainter,
}

impl SpaceRenderer {
    pub fn new(gl: Gl) -> Result<Self, ShaderError> {
        Ok(Self {
            sky: Sky::new(),
            flat: FlatPainter::new(gl, Recipe::default())?,
            depth_only: FlatPainter::new(gl, Recipe { blend: true, depth: true, ..Default::default() })?,
            globes: GlobePainter::new(gl)?,
            swarm: SwarmPainter::new(gl)?,
            strokes: StrokePainter::new(gl, true)?,
        })
    }

    pub fn is_refining(&self) -> bool {
        self.globes.surfaces.is_painting()
    }

    pub fn draw(&mut self, gl: Gl, picture: &SpacePicture, view: &Viewport, quality: Quality) {
        let (globes, specks): (Vec<&Globe>, Vec<&Globe>) =
            (picture.globes.iter()).filter(|globe| globe.centre.is_finite()).partition(|globe| {
                globe.screen_radius(&view.lens) >= LEAST_GLOBE || globe.surface == Surface::Star
            });

        view.begin(gl, PassAction::Clear { color: None, depth: Some(1.0), stencil: None });
        self.flat.draw(gl, self.sky.glow(view));
        self.strokes.draw(gl, &self.sky.stars(view));
        let mut strokes = Strokes::new(view);
        if picture.dots.len() > MOST_SINGLE_DOTS {
            self.swarm.draw(gl, view, &picture.dots, picture.dot_size);
        } else {
            picture.dots.iter().for_each(|dot| strokes.dot(*dot, picture.dot_size));
        }
        self.globes.draw(gl, view, &globes, quality);
        self.depth_only.draw(gl, &globes::fronts(view, &globes));

        for line in &picture.lines {
            strokes.line(&line.points, line.width, line.dashed);
        }
        for speck in specks {
            let colour = speck.colour.gamma_multiply(globes::opacity(speck));
            strokes.dot(Dot { position: speck.centre, colour }, 2.0 * speck.screen_radius(&view.lens));
        }
        picture.glows.iter().for_each(|glow| add_glow(&mut strokes, view, glow));
        self.strokes.draw(gl, &strokes);
        gl.end_render_pass();
    }
}

/// A wide tinted halo around a white-hot core, in front of everything.
fn add_glow(strokes: &mut Strokes, view: &Viewport, glow: &Glow) {
    let radius = glow.radius * view.pixels_per_point;
    let Some(place) = view.place_if_visible(glow.centre, radius).filter(|_| radius > 0.0) else { return };
    let [r, g, b, _] = glow.colour.to_array();
    let tint = Color32::from_rgb_additive(r, g, b);
    let core = Color32::from_additive_luminance(r.max(g).max(b));
    for (share, colour) in [(1.0, tint.gamma_multiply(0.35)), (0.5, tint.gamma_multiply(0.6)), (0.25, core)] {
        strokes.disc(place.with_z(-1.0), radius * share, radius * share, colour);
    }
}
