//! Draws the tank.
//!
//! Three textures are drawn first: the bodies' shadows, a light map of caustics and those shadows,
//! and a layer with the bodies alone, at twice the resolution for smooth edges. The picture is then
//! painted from back to front. The liquid traces the floor and looks submerged bodies up in their
//! layer, bent by the waves. Dry parts, which include the inside of a hull, go over the liquid.

mod forms;
mod picture;
mod solids;
mod textures;
mod uniforms;
mod vessel;

pub use forms::Sculpture;
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use macroquad::miniquad::{ShaderError, TextureId, TextureWrap};
pub use picture::{Droplet, Finish, Form, Layer, Pattern, Shelter, Solid, TankPicture, Tint, Waves};
pub use uniforms::round_length;

use super::Quality;
use super::flat::{FlatPainter, ImagePainter};
use super::gpu::{Block, Gl, GpuMesh, Image, Program, Recipe, Target, Triangles, block, shader};
use super::strokes::StrokePainter;
use super::viewport::Viewport;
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
}

impl Budget {
    fn of(quality: Quality) -> Self {
        let (most_pixels, most_smoothed_pixels, light_map_pixels, surface_cell) = match quality {
            Quality::Low => (1e6, 0.0, 4e4, 20.0),
            Quality::Medium => (f32::INFINITY, 2.2e6, 9e4, 12.0),
            Quality::High => (f32::INFINITY, 9e6, 1e6, 4.0),
        };
        Self { most_pixels, most_smoothed_pixels, light_map_pixels, surface_cell }
    }
}

block! {
    struct SkyVertex {
        position: Vec3,
        ray: Vec3,
    }
}

/// The programs that look through the liquid. A single liquid has its own, which are quicker.
struct Optics {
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
    let source = &[&defines, shader!("tank"), source].concat();
    Program::new(gl, Recipe { source, textures: &TEXTURES, ..recipe })
}

impl Optics {
    fn new(gl: Gl, layers: &str) -> Result<Self, ShaderError> {
        let solid = Recipe { depth: true, cull_back: true, ..Default::default() };
        Ok(Self {
            solid: program(gl, &[layers], shader!("tank_solid"), solid)?,
            surface: program(gl, &[layers, "SURFACE"], shader!("tank_liquid"), Recipe::default())?,
            side: program(gl, &[layers], shader!("tank_liquid"), Recipe::default())?,
        })
    }
}

pub struct TankRenderer {
    single: Optics,
    layered: Optics,
    shadow: SolidProgram,
    ghost: SolidProgram,
    light: Program<Uniforms, Vertex>,
    dry: Program<Uniforms, Vertex>,
    backdrop: Program<Uniforms, SkyVertex>,
    glass: FlatPainter,
    stretch: ImagePainter,
    strokes: StrokePainter,
    mesh: GpuMesh<Vertex>,
    sky_mesh: GpuMesh<SkyVertex>,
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
}

impl TankRenderer {
    pub fn new(gl: Gl) -> Result<Self, ShaderError> {
        let (opaque, blended) = (Recipe::default(), Recipe { blend: true, ..Default::default() });
        Ok(Self {
            single: Optics::new(gl, "SINGLE")?,
            layered: Optics::new(gl, "LAYERED")?,
            shadow: program(
                gl,
                &["SHADOW"],
                shader!("tank_solid"),
                Recipe { depth: true, cull_back: true, ..opaque },
            )?,
            ghost: program(gl, &["GHOST"], shader!("tank_solid"), Recipe { cull_back: true, ..blended })?,
            light: program(gl, &[], shader!("tank_light"), opaque)?,
            dry: program(gl, &[], shader!("tank_dry"), blended)?,
            backdrop: program(gl, &[], shader!("tank_backdrop"), opaque)?,
            glass: FlatPainter::new(gl, blended)?,
            stretch: ImagePainter::new(gl)?,
            strokes: StrokePainter::new(gl)?,
            mesh: GpuMesh::default(),
            sky_mesh: GpuMesh::default(),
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

    pub fn draw(&mut self, gl: Gl, picture: &TankPicture, window: &Viewport, quality: Quality) {
        let budget = Budget::of(quality);
        let reduction = (budget.most_pixels / window.size.element_product()).sqrt().min(1.0);
        let view = Viewport::new(window.lens, window.pixels_per_point * reduction);
        let mut inputs = self.draw_textures(gl, picture, &view, &budget);
        if reduction < 1.0 {
            let reduced = self.reduced.begin(gl, view.size);
            self.paint(gl, picture, &view, &budget, &inputs);
            gl.end_render_pass();
            window.begin(gl);
            self.stretch.draw(gl, reduced);
        } else {
            inputs.uniforms.viewport[..2].copy_from_slice(&view.corner().to_array());
            view.begin(gl);
            self.paint(gl, picture, &view, &budget, &inputs);
        }
        gl.end_render_pass();
    }

    fn optics(&self, picture: &TankPicture) -> &Optics {
        if picture.layers.len() > 1 { &self.layered } else { &self.single }
    }

    /// Draws the shadows, the light map and the bodies' layer.
    fn draw_textures(&mut self, gl: Gl, picture: &TankPicture, view: &Viewport, budget: &Budget) -> Inputs {
        let unit = picture.size.max_element();
        let pixels = |at: Vec3| view.pixels_per_point / view.lens.point_size(at.as_dvec3()) as f32;
        self.solids.fill(gl, &picture.solids, unit, false, pixels);
        self.ghosts.fill(gl, &picture.ghosts, unit, true, pixels);
        let (image, range) = textures::waves(&picture.waves, picture.size);
        image.upload(gl, self.waves);

        let aspect = (picture.size.x / picture.size.z * 1.5).clamp(0.2, 5.0);
        let map_size = (Vec2::new(aspect, 1.0) * (budget.light_map_pixels / aspect).sqrt()).round();
        let shadow_size = (map_size * 0.75).round();
        let uniforms = Uniforms {
            wave_range: range.with_z(range.z / unit),
            shadow_texel: shadow_size.recip(),
            ..Uniforms::new(picture, view)
        };
        // A texture can't be sampled while it is drawn into, so another stands in until it is done.
        let textures = |light_map, bodies| [self.waves, self.ripples, self.patterns, light_map, bodies];

        let shadows = self.shadows.begin(gl, shadow_size);
        self.solids.draw(gl, &self.shadow, &uniforms, &textures(self.waves, self.waves));
        gl.end_render_pass();

        let light_map = self.light_map.begin(gl, map_size);
        let whole = self.mesh.upload(gl, &rectangle(Vec2::NEG_ONE, Vec2::ONE));
        self.light.draw(gl, &uniforms, &textures(self.waves, shadows), whole);
        gl.end_render_pass();

        let samples = if view.size.element_product() <= budget.most_smoothed_pixels { 2.0 } else { 1.0 };
        let bodies = self.bodies.begin(gl, view.size * samples);
        self.solids.draw(gl, &self.optics(picture).solid, &uniforms, &textures(light_map, shadows));
        gl.end_render_pass();
        Inputs { uniforms, textures: textures(light_map, bodies) }
    }

    fn paint(&mut self, gl: Gl, picture: &TankPicture, view: &Viewport, budget: &Budget, inputs: &Inputs) {
        let Inputs { uniforms, textures } = inputs;
        let vessel = Vessel::new(picture, view, budget.surface_cell);
        let sky = self.sky_mesh.upload(gl, &sky(view));
        self.backdrop.draw(gl, uniforms, textures, sky);
        self.glass.draw(gl, &vessel.panes(false));
        self.strokes.draw(gl, &vessel.edges(false));

        self.mesh.upload(gl, &vessel.surface());
        self.optics(picture).surface.draw(gl, uniforms, textures, &self.mesh);
        self.mesh.upload(gl, &vessel.sides());
        self.optics(picture).side.draw(gl, uniforms, textures, &self.mesh);
        let mut strokes = vessel.waterlines();
        vessel.add_bubbles(&mut strokes);
        vessel.add_foot(&mut strokes);
        self.strokes.draw(gl, &strokes);

        let (low, high) = bounds_on_screen(&picture.solids, view);
        let around_bodies = self.mesh.upload(gl, &rectangle(low, high));
        self.dry.draw(gl, uniforms, textures, around_bodies);
        self.ghosts.draw(gl, &self.ghost, uniforms, textures);
        self.glass.draw(gl, &vessel.panes(true));
        let mut strokes = vessel.edges(true);
        vessel.add_spray(&mut strokes);
        self.strokes.draw(gl, &strokes);
    }
}

/// A rectangle in clip coordinates.
fn rectangle(low: Vec2, high: Vec2) -> Triangles<Vertex> {
    let mut triangles = Triangles::default();
    triangles.square(|corner| Vertex { position: (low + (high - low) * (corner + 1.0) / 2.0).extend(0.0) });
    triangles
}

/// The corners, in clip coordinates, of a rectangle that holds every solid.
fn bounds_on_screen(solids: &[Solid], view: &Viewport) -> (Vec2, Vec2) {
    let (mut low, mut high) = (DVec2::ONE, DVec2::NEG_ONE);
    for solid in solids {
        let (seen, radius) = (view.lens.seen(solid.centre.as_dvec3()), f64::from(solid.half_size.length()));
        for depth in [seen.z - radius, seen.z + radius] {
            let scale = view.half_view() * depth.max(view.lens.near());
            low = low.min((seen.xy() - radius) / scale);
            high = high.max((seen.xy() + radius) / scale);
        }
    }
    (low.max(DVec2::NEG_ONE).as_vec2(), high.max(low).min(DVec2::ONE).as_vec2())
}

/// A sheet over the whole view, with the line of sight at each vertex.
fn sky(view: &Viewport) -> Triangles<SkyVertex> {
    const CELLS: usize = 10;
    let mut triangles = Triangles::default();
    triangles.grid(CELLS, CELLS, |column, row| {
        let at = DVec2::new(column as f64, row as f64) / CELLS as f64 * 2.0 - 1.0;
        SkyVertex { position: at.as_vec2().extend(0.0), ray: view.toward(at).as_vec3() }
    });
    triangles
}
