//! Bodies gathered into one batch for each form and level of detail.

use std::sync::Arc;

use egui::Color32;
use glam::Vec3;
use macroquad::miniquad::TextureId;
use rustc_hash::FxHashMap;

use super::forms::{self, Vertex};
use super::uniforms::Uniforms;
use super::{Form, Shelter, Solid};
use crate::app::render::gpu::{Buffer, Gl, GpuMesh, Program, block};

const BEACH_COLOURS: [[u8; 3]; 6] =
    [[235, 60, 50], [255; 3], [40, 120, 235], [255; 3], [255, 205, 40], [255; 3]];

block! {
    pub struct Instance {
        centre: Vec3,
        rotation: [f32; 4],
        half_size: Vec3,
        /// Alpha is the gloss, or a ghost's opacity.
        colour: Color32,
        /// Alpha is how metallic it is.
        accent: Color32,
        pattern: Color32,
        highlight: f32,
        /// Added to 1 on inner faces and 0 on others; above 0.5 the tank's liquid is kept out.
        sheltered: f32,
        flood_level: f32,
    }
}

pub type SolidProgram = Program<Uniforms, Vertex, Instance>;

/// What tells one batch's triangles from another's. Round forms go by their number of sides.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Box { bevelled: bool },
    Ball(usize),
    BeachBall(usize),
    Cylinder(usize),
    Sculpture(usize),
}

struct Batch {
    mesh: GpuMesh<Vertex>,
    buffer: Buffer<Instance>,
    instances: Vec<Instance>,
    /// Keeps a sculpture alive, so that no other can take the address that is its key.
    form: Form,
}

#[derive(Default)]
pub struct Batches(FxHashMap<Key, Batch>);

impl Batches {
    /// Takes in this frame's solids, scaled to `unit`. `pixels` gives the size on the screen of a
    /// metre at a point, and `see_through` keeps the alpha of their colour.
    pub fn fill(
        &mut self,
        gl: Gl,
        solids: &[Solid],
        unit: f32,
        see_through: bool,
        pixels: impl Fn(Vec3) -> f32,
    ) {
        self.0.values_mut().for_each(|batch| batch.instances.clear());
        for solid in solids {
            let key = key_of(solid, pixels(solid.centre));
            let batch = self.0.entry(key).or_insert_with(|| new_batch(gl, key, &solid.form));
            batch.instances.push(instance_of(solid, unit, see_through));
        }
        self.0.retain(|_, batch| {
            batch.buffer.upload(gl, &batch.instances);
            let stale = batch.instances.is_empty() && matches!(batch.form, Form::Sculpture(_));
            if stale {
                batch.mesh.release(gl);
                batch.buffer.release(gl);
            }
            !stale
        });
    }

    pub fn draw(&self, gl: Gl, program: &SolidProgram, uniforms: &Uniforms, textures: &[TextureId]) {
        for batch in self.0.values() {
            program.draw_instances(gl, uniforms, textures, &batch.mesh, &batch.buffer);
        }
    }
}

fn key_of(solid: &Solid, pixels_per_metre: f32) -> Key {
    // A polygon of n sides falls short of its circle by 5 r / n², which is kept to a third of a pixel.
    let wanted = (solid.half_size.x.max(solid.half_size.z) * pixels_per_metre * 15.0).sqrt();
    let sides = [6, 8, 12, 18, 24, 36].into_iter().find(|sides| *sides as f32 >= wanted).unwrap_or(60);
    match &solid.form {
        Form::Box => Key::Box { bevelled: solid.half_size.min_element() * pixels_per_metre > 8.0 },
        Form::Ball => Key::Ball(sides),
        Form::BeachBall => Key::BeachBall(sides),
        Form::Cylinder => Key::Cylinder(sides),
        Form::Sculpture(sculpture) => Key::Sculpture(Arc::as_ptr(sculpture).addr()),
    }
}

fn new_batch(gl: Gl, key: Key, form: &Form) -> Batch {
    let mut mesh = GpuMesh::default();
    match (key, form) {
        (_, Form::Sculpture(sculpture)) => mesh.upload(gl, &sculpture.triangles),
        (Key::Ball(sides), _) => mesh.upload(gl, &forms::ball(sides, &[[255; 3]])),
        (Key::BeachBall(sides), _) => mesh.upload(gl, &forms::ball(sides, &BEACH_COLOURS)),
        (Key::Cylinder(sides), _) => mesh.upload(gl, &forms::cylinder(sides)),
        _ => mesh.upload(gl, &forms::cuboid(key == Key::Box { bevelled: true })),
    };
    Batch { mesh, buffer: Buffer::default(), instances: Vec::new(), form: form.clone() }
}

fn instance_of(solid: &Solid, unit: f32, see_through: bool) -> Instance {
    let finish = solid.finish;
    let with_alpha = |colour: Color32, alpha: f32| {
        Color32::from_rgba_premultiplied(colour.r(), colour.g(), colour.b(), (alpha * 255.0) as u8)
    };
    let [r, g, b, a] =
        std::array::from_fn(|channel| if channel == finish.pattern as usize { 255 } else { 0 });
    let (sheltered, flood_level) = match solid.shelter {
        Shelter::Open => (-1.0, 0.0),
        Shelter::Hull(level) => (0.0, level),
        Shelter::Cargo(level) => (1.0, level),
    };
    Instance {
        centre: solid.centre / unit,
        rotation: solid.rotation.to_array(),
        half_size: solid.half_size / unit,
        colour: if see_through { finish.colour } else { with_alpha(finish.colour, finish.gloss) },
        accent: with_alpha(finish.accent, finish.metallic),
        pattern: Color32::from_rgba_premultiplied(r, g, b, a),
        highlight: solid.highlight,
        sheltered,
        flood_level: (flood_level / unit).max(-1.0),
    }
}
