//! Two plain programs that both worlds use: blended vertex colours, and a stretched texture.

use glam::{Vec2, Vec3};
use macroquad::miniquad::{ShaderError, TextureId};

use super::gpu::{Gl, GpuMesh, Program, Recipe, Triangles, block, shader};
use super::viewport::Viewport;

block! {
    pub struct FlatVertex {
        clip: [f32; 4],
        /// Premultiplied.
        colour: [f32; 4],
    }
}

impl FlatVertex {
    /// At a point in the world.
    pub fn at(view: &Viewport, point: Vec3, colour: [f32; 4]) -> Self {
        Self { clip: view.clip(view.lens.seen(point.as_dvec3())).as_vec4().to_array(), colour }
    }
}

pub struct FlatPainter {
    program: Program<(), FlatVertex>,
    mesh: GpuMesh<FlatVertex>,
}

impl FlatPainter {
    /// Takes its blending and depth from `recipe`.
    pub fn new(gl: Gl, recipe: Recipe) -> Result<Self, ShaderError> {
        let program = Program::new(gl, Recipe { source: shader!("flat"), ..recipe })?;
        Ok(Self { program, mesh: GpuMesh::default() })
    }

    pub fn draw(&mut self, gl: Gl, triangles: &Triangles<FlatVertex>) {
        let mesh = self.mesh.upload(gl, triangles);
        self.program.draw(gl, &(), &[], mesh);
    }
}

block! {
    struct Corner {
        corner: Vec2,
    }
}

pub struct ImagePainter {
    program: Program<(), Corner>,
    square: GpuMesh<Corner>,
}

impl ImagePainter {
    pub fn new(gl: Gl) -> Result<Self, ShaderError> {
        let recipe =
            Recipe { source: shader!("image"), textures: &["image"], blend: true, ..Default::default() };
        let (mut triangles, mut square) = (Triangles::default(), GpuMesh::default());
        triangles.square(|corner| Corner { corner });
        square.upload(gl, &triangles);
        Ok(Self { program: Program::new(gl, recipe)?, square })
    }

    /// Lays a premultiplied texture over the whole viewport.
    pub fn draw(&self, gl: Gl, texture: TextureId) {
        self.program.draw(gl, &(), &[texture], &self.square);
    }
}
