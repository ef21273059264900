//! Stars and planets, each traced on a square that faces the eye, so they are round at any zoom.

use std::f64::consts::TAU;

use glam::{DMat3, DVec2, DVec3, Vec2, Vec3};
use macroquad::miniquad::ShaderError;

use super::surfaces::Surfaces;
use super::{Globe, Surface};
use crate::app::render::Quality;
use crate::app::render::flat::FlatVertex;
use crate::app::render::gpu::{Gl, GpuMesh, Program, Recipe, Triangles, block, shader};
use crate::app::render::viewport::{FARTHEST, Viewport, rgb};

/// How far the rings reach, in radii.
const RING_REACH: f32 = 2.35;

block! {
    struct Uniforms {
        /// The radius over the distance to the eye.
        nearness: f32,
        /// A pixel at the limb, in radii.
        pixel: f32,
        /// How far anything is drawn from the centre, in radii.
        reach: f32,
        body_x: Vec3,
        body_y: Vec3,
        body_z: Vec3,
        light: Vec3,
        tint: Vec3,
        air: Vec3,
        night: f32,
        opacity: f32,
    }
}

block! {
    struct Vertex {
        clip: [f32; 4],
        at: Vec2,
    }
}

pub struct GlobePainter {
    planet: Program<Uniforms, Vertex>,
    ringed: Program<Uniforms, Vertex>,
    star: Program<Uniforms, Vertex>,
    squares: GpuMesh<Vertex>,
    pub surfaces: Surfaces,
}

impl GlobePainter {
    pub fn new(gl: Gl) -> Result<Self, ShaderError> {
        let mut program = |kind: &str| {
            let source = &format!("#define {kind}\n{}", shader!("globe"));
            Program::new(gl, Recipe { source, textures: &["surface"], blend: true, ..Default::default() })
        };
        Ok(Self {
            planet: program("PLANET")?,
            ringed: program("RINGS")?,
            star: program("STAR")?,
            squares: GpuMesh::default(),
            surfaces: Surfaces::default(),
        })
    }

    pub fn draw(&mut self, gl: Gl, view: &Viewport, globes: &[&Globe], quality: Quality) {
        let stars: Vec<_> =
            globes.iter().filter(|globe| globe.surface == Surface::Star && !globe.ghost).collect();
        let mut placed: Vec<_> = globes.iter().filter_map(|globe| Placed::new(view, globe)).collect();
        placed.sort_by(|a, b| b.centre.z.total_cmp(&a.centre.z));
        let mut squares = Triangles::default();
        placed.iter().for_each(|one| one.add_square(view, &mut squares));
        self.squares.upload(gl, &squares);

        self.surfaces.collect(gl);
        for (index, one) in placed.iter().enumerate() {
            let globe = one.globe;
            let brightness = |star: &Globe| star.radius / star.centre.distance(globe.centre);
            let sun = stars.iter().max_by(|a, b| brightness(a).total_cmp(&brightness(b)));
            let light = sun.and_then(|sun| (sun.centre - globe.centre).try_normalize());
            let uniforms = one.uniforms(view, light.unwrap_or(DVec3::new(-0.64, 0.48, 0.6)));
            let texture = self.surfaces.texture(gl, globe, one.pixels, quality);
            let program = match globe.surface {
                Surface::Star => &self.star,
                Surface::Ringed => &self.ringed,
                _ => &self.planet,
            };
            program.draw_part(gl, &uniforms, &[texture], &self.squares, index * 6..index * 6 + 6);
        }
    }
}

pub fn opacity(globe: &Globe) -> f32 {
    if globe.ghost { 0.45 } else { 1.0 }
}

/// The near sides of the globes, with no colour. In the depth buffer they hide lines behind them.
pub fn fronts(view: &Viewport, globes: &[&Globe]) -> Triangles<FlatVertex> {
    let mut triangles = Triangles::default();
    for one in globes.iter().filter(|globe| !globe.ghost).filter_map(|globe| Placed::new(view, globe)) {
        let spokes = (one.pixels.sqrt() * 3.0).clamp(6.0, 64.0) as usize;
        let rings = 1 + spokes / 16;
        triangles.grid(spokes, rings, |spoke, ring| {
            let (sin, cos) = (one.nearness().acos() * ring as f64 / rings as f64).sin_cos();
            let around = DVec2::from_angle(TAU * spoke as f64 / spokes as f64);
            FlatVertex { clip: one.clip(view, (around * sin).extend(cos)), colour: [0.0; 4] }
        });
    }
    triangles
}

/// A globe in view, in the coordinates of `Lens::seen`.
struct Placed<'a> {
    globe: &'a Globe,
    centre: DVec3,
    /// As drawn, which may be more than it is.
    radius: f64,
    /// The radius on the screen.
    pixels: f32,
    /// Axes to the right, up and toward the eye.
    facing: DMat3,
}

impl<'a> Placed<'a> {
    fn new(view: &Viewport, globe: &'a Globe) -> Option<Self> {
        let centre = view.lens.seen(globe.centre);
        let radius = globe.radius.max(f64::from(globe.least_radius) * centre.z / view.lens.focal);
        let toward_eye = -centre.try_normalize()?;
        let right = DVec3::X.reject_from_normalized(toward_eye).try_normalize()?;
        let facing = DMat3::from_cols(right, right.cross(toward_eye), toward_eye);
        let pixels = (radius / centre.length() * view.focal()) as f32;
        let placed = Self { globe, centre, radius, pixels, facing };
        let outside = centre.truncate().abs() - view.half_view() * centre.z;
        let in_view = outside.max_element() < 2.0 * radius * f64::from(placed.reach());
        (in_view && pixels > 0.0 && placed.nearness() < 1.0).then_some(placed)
    }

    fn nearness(&self) -> f64 {
        self.radius / self.centre.length()
    }

    fn reach(&self) -> f32 {
        match self.globe.surface {
            // A small star keeps a wide glare. A large one's would cost a screenful of pixels.
            Surface::Star => 1.7 + (70.0 / self.pixels).min(5.0),
            Surface::Ringed => RING_REACH + 2.0 / self.pixels,
            _ => 1.06 + 2.0 / self.pixels,
        }
    }

    /// The clip coordinates of a point given in radii along the facing axes.
    fn clip(&self, view: &Viewport, at: DVec3) -> [f32; 4] {
        let mut clip = view.clip(self.centre + self.facing * at * self.radius);
        clip.z = clip.z.min(clip.w * FARTHEST);
        (clip * (view.lens.distance / self.centre.length())).as_vec4().to_array()
    }

    fn add_square(&self, view: &Viewport, squares: &mut Triangles<Vertex>) {
        // Seen from near by, a sphere's outline is wider than its section through the centre.
        let reach = f64::from(self.reach());
        let half = reach / (1.0 - (reach * self.nearness()).powi(2)).max(1e-3).sqrt();
        squares.square(|corner| {
            let at = corner.as_dvec2() * half;
            Vertex { clip: self.clip(view, at.extend(0.0)), at: at.as_vec2() }
        });
    }

    fn uniforms(&self, view: &Viewport, light: DVec3) -> Uniforms {
        let Globe { surface, colour, spin, .. } = *self.globe;
        let local = |direction: DVec3| (self.facing.transpose() * view.lens.turned(direction)).as_vec3();
        // Axes lean well over, as from above an upright planet would show only its pole.
        let lean = if surface == Surface::Ringed { -0.95 } else { -1.1 };
        let axes =
            DMat3::from_rotation_z(0.35) * DMat3::from_rotation_x(lean) * DMat3::from_rotation_z(spin.into());
        let tint = if surface == Surface::Earth { Vec3::ONE } else { rgb(colour) };
        let air = match surface {
            Surface::Earth => Vec3::new(0.25, 0.5, 1.0),
            Surface::Ice => tint * 0.6,
            Surface::Banded | Surface::Ringed => tint * 0.3,
            Surface::Rocky | Surface::Star => Vec3::ZERO,
        };
        Uniforms {
            nearness: self.nearness() as f32,
            pixel: (1.0 - self.nearness().powi(2)).sqrt() as f32 / self.pixels,
            reach: self.reach(),
            body_x: local(axes.x_axis),
            body_y: local(axes.y_axis),
            body_z: local(axes.z_axis),
            light: local(light),
            tint,
            air,
            // A small globe's night side is lighter, so that it still reads as a disc.
            night: 0.1 + 0.45 / (1.0 + (self.pixels / view.pixels_per_point / 11.0).powi(2)),
            opacity: opacity(self.globe),
        }
    }
}
