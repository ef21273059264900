//! Anti-aliased lines, dots and glows, laid out in pixels and drawn by one small program.

use egui::Color32;
use glam::{DVec3, Vec2, Vec3};
use macroquad::miniquad::ShaderError;

use super::gpu::{Gl, GpuMesh, Program, Recipe, Triangles, block, shader, without_depth_writes};
use super::space::Dot;
use super::viewport::Viewport;

/// How far outside the view, in pixels, lines are cut off.
const MARGIN: f64 = 16.0;
/// The length of a dash and its gap, in points.
const DASH_PERIOD: f32 = 10.0;

block! {
    struct Uniforms {
        half_size: Vec2,
    }
}

block! {
    struct Vertex {
        place: Vec3,
        colour: Color32,
        /// From the middle of the stroke, in pixels.
        offset: Vec2,
        /// Where the stroke has faded to nothing, and over how many pixels.
        edge: Vec2,
        /// Distance along the line in dashes; 0 throughout a solid one.
        dash: f32,
    }
}

/// Strokes being laid out for one viewport.
pub struct Strokes<'a> {
    view: &'a Viewport,
    triangles: Triangles<Vertex>,
}

impl<'a> Strokes<'a> {
    pub fn new(view: &'a Viewport) -> Self {
        Self { view, triangles: Triangles::default() }
    }

    /// A disc at a [`Viewport::place`] that fades out over the last `softness` pixels of its radius.
    pub fn disc(&mut self, place: Vec3, radius: f32, softness: f32, colour: Color32) {
        self.triangles.square(|corner| Vertex {
            place: place + (corner * radius).extend(0.0),
            colour,
            offset: corner * radius,
            edge: Vec2::new(radius, softness),
            dash: 0.0,
        });
    }

    /// A crisp dot at a point in the world, with a width in points.
    pub fn dot(&mut self, dot: Dot, width: f32) {
        let radius = width * self.view.pixels_per_point / 2.0 + 0.75;
        if let Some(place) = self.view.place_if_visible(dot.position, radius) {
            self.disc(place, radius, 1.5, dot.colour);
        }
    }

    /// A line through points in the world, with a width in points.
    pub fn line(&mut self, points: &[Dot], width: f32, dashed: bool) {
        let mut run: Vec<(Vec3, Color32)> = Vec::new();
        for (index, pair) in points.windows(2).enumerate() {
            let [from, to] = [pair[0], pair[1]].map(|dot| self.view.lens.seen(dot.position));
            let Some([enter, leave]) = visible_share(self.view, from, to) else {
                self.ribbon(&mut run, width, dashed);
                continue;
            };
            let at = |share: f64| {
                let colour = pair[0].colour.lerp_to_gamma(pair[1].colour, share as f32);
                (self.view.place(from.lerp(to, share)), colour)
            };
            if run.is_empty() {
                run.push(at(enter));
            }
            let ends = leave < 1.0 || index + 2 == points.len();
            let next = if ends { at(leave) } else { (self.view.place(to), pair[1].colour) };
            // Triangles of a pixel or two cost much and show nothing.
            let least_step = if ends { 0.01 } else { 3.0 };
            if run.last().is_some_and(|last| (next.0 - last.0).truncate().length() > least_step) {
                run.push(next);
            }
            if ends {
                self.ribbon(&mut run, width, dashed);
            }
        }
    }

    /// Turns a run of places into triangles, and empties it.
    fn ribbon(&mut self, run: &mut Vec<(Vec3, Color32)>, width: f32, dashed: bool) {
        if let Some(last) = run.len().checked_sub(1).filter(|last| *last > 0) {
            let reach = width * self.view.pixels_per_point / 2.0 + 0.7;
            let dashes = if dashed { 1.0 / (DASH_PERIOD * self.view.pixels_per_point) } else { 0.0 };
            let step = |from: usize, to: usize| (run[to].0 - run[from].0).truncate();
            let mut along = 0.0;
            self.triangles.grid(1, last, |side, index| {
                let (before, after) =
                    (step(index.saturating_sub(1), index), step(index, last.min(index + 1)));
                let heading = before.normalize_or_zero() + after.normalize_or_zero();
                let offset = if side == 0 { -reach } else { reach };
                along += if side == 0 { before.length() } else { 0.0 };
                Vertex {
                    place: run[index].0 + (heading.normalize_or_zero().perp() * offset).extend(0.0),
                    colour: run[index].1,
                    offset: Vec2::new(offset, 0.0),
                    edge: Vec2::new(reach, 1.4),
                    dash: along * dashes,
                }
            });
        }
        run.clear();
    }
}

/// The shares of a segment between which it is in view. Its ends are given by `Lens::seen`.
fn visible_share(view: &Viewport, from: DVec3, to: DVec3) -> Option<[f64; 2]> {
    let half = view.half_view() + MARGIN / view.focal();
    let clearances = |p: DVec3| {
        let reach = half * p.z;
        [p.z - view.lens.near(), reach.x - p.x, reach.x + p.x, reach.y - p.y, reach.y + p.y]
    };
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for (start, end) in clearances(from).into_iter().zip(clearances(to)) {
        match (start >= 0.0, end >= 0.0) {
            (true, true) => {}
            (false, true) => enter = enter.max(start / (start - end)),
            (true, false) => leave = leave.min(start / (start - end)),
            (false, false) => return None,
        }
    }
    (enter < leave && (from + to).is_finite()).then_some([enter, leave])
}

pub struct StrokePainter {
    program: Program<Uniforms, Vertex>,
    mesh: GpuMesh<Vertex>,
}

impl StrokePainter {
    /// With `depth`, strokes are hidden by whatever is in the depth buffer.
    pub fn new(gl: Gl, depth: bool) -> Result<Self, ShaderError> {
        let recipe = Recipe { source: shader!("stroke"), blend: true, depth, ..Default::default() };
        Ok(Self { program: Program::new(gl, recipe)?, mesh: GpuMesh::default() })
    }

    pub fn draw(&mut self, gl: Gl, strokes: &Strokes) {
        let mesh = self.mesh.upload(gl, &strokes.triangles);
        let uniforms = Uniforms { half_size: strokes.view.size / 2.0 };
        without_depth_writes(gl, |gl| self.program.draw(gl, &uniforms, &[], mesh));
    }
}

#[cfg(test)]
mod tests {
    use egui::{Rect, pos2};

    use super::*;
    use crate::app::camera::{Camera, Pose, Up};

    #[test]
    fn lines_past_the_eye_and_far_off_stay_near_the_view() {
        let pose = Pose { target: DVec3::ZERO, distance: 1e7, yaw: 0.3, pitch: 0.4 };
        let lens = Camera::new(Up::Z, pose).lens(Rect::from_min_max(pos2(0.0, 0.0), pos2(640.0, 800.0)));
        let view = Viewport::new(lens, 1.0);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let far = DVec3::from_array([(); 3].map(|()| (random.f64() - 0.5) * 1e13));
            let points = [far, -far, DVec3::NAN, lens.eye, far];
            let mut strokes = Strokes::new(&view);
            strokes.line(&points.map(|position| Dot { position, colour: Color32::WHITE }), 2.0, true);
            assert!(strokes.triangles.vertices.len() >= 4, "the line crosses the middle of the view");
            for vertex in strokes.triangles.vertices {
                assert!(vertex.place.abs().cmple(Vec3::new(340.0, 420.0, 1.001)).all(), "{vertex:?}");
            }
        }
    }
}
