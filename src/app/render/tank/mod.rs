//! Draws the tank.
//!
//! Three textures are drawn first: the bodies' shadows, a light map of caustics and those shadows,
//! and a layer with the bodies alone, at twice the resolution for smooth edges. The picture is then
//! painted from back to front. The liquid traces the floor and looks submerged bodies up in their
//! layer, bent by the waves. Dry parts, which include the inside of a hull, go over the liquid.

mod coverage;
mod forms;
mod picture;
mod room;
mod solids;
mod textures;
mod uniforms;
mod vessel;

pub use forms::Sculpture;
use glam::{Vec2, Vec3};
use macroquad::miniquad::{PassAction, ShaderError, TextureId, TextureWrap};
pub use picture::{Droplet, Finish, Form, Layer, Pattern, Shelter, Solid, TankPicture, Tint, Waves};
pub use uniforms::round_length;

use super::Quality;
use super::flat::{FlatPainter, ImagePainter};
use super::gpu::{Block, Gl, GpuMesh, Image, Program, Recipe, Target, Triangles, shader};
use super::strokes::{StrokePainter, Strokes};
use super::viewport::Viewport;
use coverage::Coverage;
use solids::{Batches, SolidProgram};
use uniforms::{TEXTURES, Uniforms};
use vessel::{Vertex, Vessel};

/// What a level of quality spends.
struct Budget {
    /// A larger picture is drawn at this many pixels and stretched.
    most_pixels: f32,
    /// In a picture of up to this many pixels, bodies get four samples to a pixel.
    most_smoothed_pixels: f32,
    light_map_pixels: f32,
    /// The size in pixels of a cell of the surface's mesh.
    surface_cell: f32,
    /// More solids than this are a crowd: coarser, with no shadows or smoothed edges.
    crowd: usize,
}

impl Budget {
    fn of(quality: Quality) -> Self {
        let (most_pixels, most_smoothed_pixels, light_map_pixels, surface_cell, crowd) = match quality {
            Quality::Low => (1e6, 0.0, 2e4, 20.0, 200),
            Quality::Medium => (f32::INFINITY, 2.2e6, 4e4, 13.0, 500),
            Quality::High => (f32::INFINITY, 9e6, 5e5, 4.0, 10_000),
        };
        Self { most_pixels, most_smoothed_pixels, light_map_pixels, surface_cell, crowd }
    }
}

/// The programs that look through the liquid. A single liquid has its own, which are quicker.
struct Optics {
    is_layered: bool,
    solid: SolidProgram,
    surface: Program<Uniforms, Vertex>,
    side: Program<Uniforms, Vertex>,
}

fn program<V: Block, I: Block>(
    gl: Gl,
    defines: &[&str],
    source: &str,
    recipe: Recipe,
) -> Result<Program<Uniforms, V, I>, ShaderError> {
    let defines: String = defines.iter().map(|name| format!("#define {name}\n")).collect();
    let source = &[defines.as_str(), shader!("tank"), source].concat();
    Program::new(gl, Recipe { source, textures: &TEXTURES, ..recipe })
}

impl Optics {
    fn new(gl: Gl, is_layered: bool) -> Result<Self, ShaderError> {
        let layers = if is_layered { "LAYERED" } else { "SINGLE" };
        let solid = Recipe { depth: true, cull_back: true, ..Default::default() };
        Ok(Self {
            is_layered,
            solid: program(gl, &[layers], shader!("tank_solid"), solid)?,
            surface: program(gl, &[layers, "SURFACE"], shader!("tank_liquid"), Recipe::default())?,
            side: program(gl, &[layers], shader!("tank_liquid"), Recipe::default())?,
        })
    }
}

pub struct TankRenderer {
    optics: Optics,
    /// The kind that is not in use, once it has been needed.
    other_optics: Option<Optics>,
    shadow: SolidProgram,
    ghost: SolidProgram,
    light: Program<Uniforms, Vertex>,
    dry: Program<Uniforms, Vertex>,
    backdrop: FlatPainter,
    glass: FlatPainter,
    stretch: ImagePainter,
    strokes: StrokePainter,
    mesh: GpuMesh<Vertex>,

    solids: Batches,
    ghosts: Batches,
    waves: TextureId,
    ripples: TextureId,
    patterns: TextureId,
    shadows: Target,
    light_map: Target,
    bodies: Target,
    reduced: Target,
}

/// What the programs are given for one frame.
struct Inputs {
    uniforms: Uniforms,
    /// As named by [`TEXTURES`].
    textures: [TextureId; 5],
    coverage: Coverage,
}

impl TankRenderer {
    pub fn new(gl: Gl) -> Result<Self, ShaderError> {
        let (opaque, blended) = (Recipe::default(), Recipe { blend: true, ..Default::default() });
        Ok(Self {
            optics: Optics::new(gl, false)?,
            other_optics: None,
            shadow: program(
                gl,
                &["SHADOW"],
                shader!("tank_solid"),
                Recipe { depth: true, cull_back: true, ..opaque },
            )?,
            ghost: program(gl, &["GHOST"], shader!("tank_solid"), Recipe { cull_back: true, ..blended })?,
            light: program(gl, &[], shader!("tank_light"), opaque)?,
            dry: program(gl, &[], shader!("tank_dry"), blended)?,
            backdrop: FlatPainter::new(gl, opaque)?,
            glass: FlatPainter::new(gl, blended)?,
            stretch: ImagePainter::new(gl)?,
            strokes: StrokePainter::new(gl, false)?,
            mesh: GpuMesh::default(),

            solids: Batches::default(),
            ghosts: Batches::default(),
            waves: Image::blank().texture(gl, TextureWrap::Clamp),
            ripples: textures::ripples().texture(gl, TextureWrap::Repeat),
            patterns: textures::patterns().mipmapped_texture(gl),
            shadows: Target::default(),
            light_map: Target::default(),
            bodies: Target::default(),
            reduced: Target::default(),
        })
    }

    pub fn draw(
        &mut self,
        gl: Gl,
        picture: &TankPicture,
        window: &Viewport,
        quality: Quality,
    ) -> Result<(), ShaderError> {
        let is_layered = picture.layers.len() > 1;
        if self.optics.is_layered != is_layered {
            let wanted = self.other_optics.take().map_or_else(|| Optics::new(gl, is_layered), Ok)?;
            self.other_optics = Some(std::mem::replace(&mut self.optics, wanted));
        }
        let budget = Budget::of(quality);
        let reduction = (budget.most_pixels / window.size.element_product()).sqrt().min(1.0);
        let view = Viewport::new(window.lens, window.pixels_per_point * reduction);
        let mut inputs = self.draw_textures(gl, picture, &view, &budget);
        if reduction < 1.0 {
            let reduced = self.reduced.begin(gl, view.size);
            self.paint(gl, picture, &view, &budget, &inputs);
            gl.end_render_pass();
            window.begin(gl, PassAction::Nothing);
            self.stretch.draw(gl, reduced);
        } else {
            inputs.uniforms.layer_corner += view.corner();
            view.begin(gl, PassAction::Nothing);
            self.paint(gl, picture, &view, &budget, &inputs);
        }
        gl.end_render_pass();
        Ok(())
    }

    /// Draws the shadows, the light map and the bodies' layer.
    fn draw_textures(&mut self, gl: Gl, picture: &TankPicture, view: &Viewport, budget: &Budget) -> Inputs {
        let unit = picture.size.max_element();
        let is_crowded = picture.solids.len() > budget.crowd;
        let detail = view.pixels_per_point * if is_crowded { 0.3 } else { 1.0 };
        let pixels = |at: Vec3| detail / view.lens.point_size(at.as_dvec3()) as f32;
        self.solids.fill(gl, &picture.solids, unit, false, pixels);
        self.ghosts.fill(gl, &picture.ghosts, unit, true, pixels);
        let (image, range) = textures::waves(&picture.waves, picture.size);
        image.upload(gl, self.waves);

        let aspect = (picture.size.x / picture.size.z * 1.5).clamp(0.2, 5.0);
        let map_size = (Vec2::new(aspect, 1.0) * (budget.light_map_pixels / aspect).sqrt()).round();
        let shadow_size = (map_size * 0.75).round();
        let coverage = Coverage::new(picture, view);
        let uniforms = Uniforms {
            layer_corner: coverage.corner,
            layer_texel: coverage.size.recip(),
            wave_range: range.with_z(range.z / unit),
            shadow_texel: shadow_size.recip(),
            ..Uniforms::new(picture, view)
        };
        // A texture can't be sampled while it is drawn into, so another stands in until it is done.
        let textures = |light_map, bodies| [self.waves, self.ripples, self.patterns, light_map, bodies];

        let shadows = self.shadows.begin(gl, shadow_size);
        if !is_crowded {
            self.solids.draw(gl, &self.shadow, &uniforms, &textures(self.waves, self.waves));
        }
        gl.end_render_pass();

        let light_map = self.light_map.begin(gl, map_size);
        let mut whole = Triangles::default();
        whole.square(|corner| Vertex { position: corner.extend(0.0) });
        let whole = self.mesh.upload(gl, &whole);
        self.light.draw(gl, &uniforms, &textures(self.waves, shadows), whole);
        gl.end_render_pass();

        let is_smoothed = !is_crowded && view.size.element_product() <= budget.most_smoothed_pixels;
        let samples = if is_smoothed { 2.0 } else { 1.0 };
        let bodies = self.bodies.begin(gl, coverage.size * samples);
        let (corner, size) = ((coverage.corner * -samples).as_ivec2(), (view.size * samples).as_ivec2());
        gl.apply_viewport(corner.x, corner.y, size.x, size.y);
        self.solids.draw(gl, &self.optics.solid, &uniforms, &textures(light_map, shadows));
        gl.end_render_pass();
        Inputs { uniforms, textures: textures(light_map, bodies), coverage }
    }

    fn paint(&mut self, gl: Gl, picture: &TankPicture, view: &Viewport, budget: &Budget, inputs: &Inputs) {
        let Inputs { uniforms, textures, coverage } = inputs;
        let vessel = Vessel::new(picture, view, budget.surface_cell);
        self.backdrop.draw(gl, &room::backdrop(picture, view));
        self.glass.draw(gl, &room::shadows(picture, view));
        self.glass.draw(gl, &vessel.panes(false));
        let mut strokes = Strokes::new(view);
        room::add_grid(picture, &mut strokes);
        vessel.add_edges(&mut strokes, false);
        self.strokes.draw(gl, &strokes);

        self.mesh.upload(gl, &vessel.surface());
        self.optics.surface.draw(gl, uniforms, textures, &self.mesh);
        self.mesh.upload(gl, &vessel.sides());
        self.optics.side.draw(gl, uniforms, textures, &self.mesh);
        let mut strokes = Strokes::new(view);
        vessel.add_waterlines(&mut strokes);
        vessel.add_bubbles(&mut strokes);
        vessel.add_foot(&mut strokes);
        self.strokes.draw(gl, &strokes);

        let around_bodies = self.mesh.upload(gl, &coverage.dry_cells());
        self.dry.draw(gl, uniforms, textures, around_bodies);
        self.ghosts.draw(gl, &self.ghost, uniforms, textures);
        self.glass.draw(gl, &vessel.panes(true));
        let mut strokes = Strokes::new(view);
        vessel.add_edges(&mut strokes, true);
        vessel.add_spray(&mut strokes);
        self.strokes.draw(gl, &strokes);
    }
}
