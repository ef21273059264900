//! A typed layer over miniquad: programs, meshes, textures and render targets.

use std::marker::PhantomData;
use std::ops::Range;

use glam::{Vec2, Vec3};
use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferId, BufferLayout, BufferSource, BufferType, BufferUsage,
    Comparison, CullFace, Equation, FilterMode, MipmapFilterMode, PassAction, Pipeline, PipelineParams,
    RenderPass, RenderingBackend, ShaderError, ShaderMeta, ShaderSource, TextureFormat, TextureId,
    TextureParams, TextureWrap, UniformBlockLayout, UniformDesc, UniformType, UniformsSource,
    VertexAttribute, VertexFormat, VertexStep,
};

pub type Gl<'a> = &'a mut dyn RenderingBackend;

/// How a Rust type is known to GLSL, as an attribute and as a uniform.
pub struct GlslType(&'static str, VertexFormat, UniformType);

pub trait Field {
    const TYPE: GlslType;
}

macro_rules! fields {
    ($($rust:ty => $glsl:literal, $format:ident, $uniform:ident;)*) => {$(
        impl Field for $rust {
            const TYPE: GlslType = GlslType($glsl, VertexFormat::$format, UniformType::$uniform);
        }
    )*};
}

// Arrays stand in for glam's four-wide types, whose alignment would pad a struct.
fields! {
    f32 => "float", Float1, Float1;
    Vec2 => "vec2", Float2, Float2;
    Vec3 => "vec3", Float3, Float3;
    [f32; 4] => "vec4", Float4, Float4;
    [f32; 16] => "mat4", Mat4, Mat4;
    egui::Color32 => "vec4", Byte4, Int1;
}

/// A struct whose fields a shader sees under the same names.
pub trait Block: Copy {
    const FIELDS: &[(&str, GlslType)];
}

impl Block for () {
    const FIELDS: &[(&str, GlslType)] = &[];
}

/// Declares a [`Block`]. A colour is for attributes only, and arrives as 0 to 255.
macro_rules! block {
    ($(#[$doc:meta])* $vis:vis struct $name:ident { $($(#[$note:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        #[repr(C)]
        $vis struct $name { $($(#[$note])* pub $field: $type,)* }

        impl $crate::app::render::gpu::Block for $name {
            const FIELDS: &[(&str, $crate::app::render::gpu::GlslType)] =
                &[$((stringify!($field), <$type as $crate::app::render::gpu::Field>::TYPE)),*];
        }
    };
}
pub(super) use block;

/// The text of a file in `assets/shaders`.
macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/shaders/", $name, ".glsl"))
    };
}
pub(super) use shader;

/// A program's text, with `VERTEX` defined for that stage, and how its output is combined.
#[derive(Clone, Copy, Default)]
pub struct Recipe<'a> {
    pub source: &'a str,
    pub textures: &'a [&'a str],
    /// Blend premultiplied colour over what is there. With no alpha, that adds light.
    pub blend: bool,
    /// Test against the depth buffer, and write to it.
    pub depth: bool,
    pub cull_back: bool,
}

/// A shader program with uniforms `U`, vertices `V` and instances `I`.
pub struct Program<U, V, I = ()> {
    pipeline: Pipeline,
    blocks: PhantomData<(U, V, I)>,
}

impl<U: Block, V: Block, I: Block> Program<U, V, I> {
    pub fn new(gl: Gl, recipe: Recipe) -> Result<Self, ShaderError> {
        let declare = |keyword: &str, fields: &[(&str, GlslType)]| -> String {
            fields.iter().map(|(name, kind)| format!("{keyword} {} {name};\n", kind.0)).collect()
        };
        let head = format!("#version 100\nprecision highp float;\n{}", declare("uniform", U::FIELDS));
        let inputs = declare("attribute", V::FIELDS) + &declare("attribute", I::FIELDS);
        let samplers: String = recipe.textures.iter().map(|t| format!("uniform sampler2D {t};\n")).collect();
        let vertex = format!("{head}#define VERTEX\n{inputs}{}", recipe.source);
        let fragment = format!("{head}{samplers}{}", recipe.source);
        let uniforms = U::FIELDS.iter().map(|(name, kind)| UniformDesc::new(name, kind.2)).collect();
        let images = recipe.textures.iter().map(ToString::to_string).collect();
        let meta = ShaderMeta { uniforms: UniformBlockLayout { uniforms }, images };
        let shader = gl.new_shader(ShaderSource::Glsl { vertex: &vertex, fragment: &fragment }, meta)?;

        let attributes: Vec<_> = (V::FIELDS.iter().map(|field| (field, 0)))
            .chain(I::FIELDS.iter().map(|field| (field, 1)))
            .map(|((name, kind), buffer)| VertexAttribute::with_buffer(name, kind.1, buffer))
            .collect();
        let layouts = [VertexStep::PerVertex, VertexStep::PerInstance]
            .map(|step_func| BufferLayout { step_func, ..Default::default() });
        let remainder = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        let params = PipelineParams {
            color_blend: recipe.blend.then(|| BlendState::new(Equation::Add, BlendFactor::One, remainder)),
            depth_test: Comparison::LessOrEqual,
            depth_write: recipe.depth,
            cull_face: if recipe.cull_back { CullFace::Back } else { CullFace::Nothing },
            ..Default::default()
        };
        Ok(Self { pipeline: gl.new_pipeline(&layouts, &attributes, shader, params), blocks: PhantomData })
    }

    pub fn draw(&self, gl: Gl, uniforms: &U, textures: &[TextureId], mesh: &GpuMesh<V>) {
        self.draw_part(gl, uniforms, textures, mesh, 0..mesh.indices.len);
    }

    /// Draws a range of the mesh's indices.
    pub fn draw_part(
        &self,
        gl: Gl,
        uniforms: &U,
        textures: &[TextureId],
        mesh: &GpuMesh<V>,
        part: Range<usize>,
    ) {
        if let (Some(vertices), Some(indices), false) = (mesh.vertices.id, mesh.indices.id, part.is_empty()) {
            self.bind(gl, uniforms, textures, &[vertices], indices);
            gl.draw(part.start as i32, part.len() as i32, 1);
        }
    }

    pub fn draw_instances(
        &self,
        gl: Gl,
        uniforms: &U,
        textures: &[TextureId],
        mesh: &GpuMesh<V>,
        each: &Buffer<I>,
    ) {
        if let (Some(vertices), Some(indices), Some(instances)) = (mesh.vertices.id, mesh.indices.id, each.id)
            && each.len > 0
        {
            self.bind(gl, uniforms, textures, &[vertices, instances], indices);
            gl.draw(0, mesh.indices.len as i32, each.len as i32);
        }
    }

    fn bind(&self, gl: Gl, uniforms: &U, textures: &[TextureId], buffers: &[BufferId], indices: BufferId) {
        gl.apply_pipeline(&self.pipeline);
        gl.apply_bindings_from_slice(buffers, indices, textures);
        gl.apply_uniforms(UniformsSource::table(uniforms));
    }
}

/// Runs `draw` with the depth test but no depth writes, which miniquad's pipelines can't express.
#[allow(unsafe_code)]
pub fn without_depth_writes(gl: Gl, draw: impl FnOnce(Gl)) {
    // SAFETY: holding the backend shows that a context is current, and the call takes no pointers.
    let allow = |writes: bool| unsafe { macroquad::miniquad::gl::glDepthMask(writes.into()) };
    allow(false);
    draw(gl);
    allow(true);
}

/// A buffer on the graphics card that grows as needed.
#[derive(Default)]
pub struct Buffer<T> {
    id: Option<BufferId>,
    len: usize,
    item: PhantomData<T>,
}

impl<T> Buffer<T> {
    pub fn upload(&mut self, gl: Gl, items: &[T]) {
        self.upload_as(gl, BufferType::VertexBuffer, items);
    }

    fn upload_as(&mut self, gl: Gl, kind: BufferType, items: &[T]) {
        self.len = items.len();
        if self.id.is_some_and(|id| gl.buffer_size(id) < size_of_val(items)) {
            self.release(gl);
        }
        if !items.is_empty() {
            let room = BufferSource::empty::<T>(items.len().next_power_of_two());
            let id = *self.id.get_or_insert_with(|| gl.new_buffer(kind, BufferUsage::Stream, room));
            gl.buffer_update(id, BufferSource::slice(items));
        }
    }

    pub fn release(&mut self, gl: Gl) {
        if let Some(id) = self.id.take() {
            gl.delete_buffer(id);
        }
    }
}

/// Triangles being put together.
#[derive(Clone, Debug, Default)]
pub struct Triangles<V> {
    pub vertices: Vec<V>,
    pub indices: Vec<u32>,
}

impl<V> Triangles<V> {
    /// Adds a sheet of `columns` by `rows` cells, which faces the side from which columns run to the
    /// right and rows upward.
    pub fn grid(&mut self, columns: usize, rows: usize, mut vertex: impl FnMut(usize, usize) -> V) {
        let (first, stride) = (self.vertices.len() as u32, columns as u32 + 1);
        for row in 0..=rows {
            self.vertices.extend((0..=columns).map(|column| vertex(column, row)));
        }
        for row in 0..rows as u32 {
            for corner in (0..columns as u32).map(|column| first + row * stride + column) {
                let above = corner + stride;
                self.indices.extend([corner, corner + 1, above + 1, corner, above + 1, above]);
            }
        }
    }

    /// Adds a square, given the vertex at each corner from (-1, -1) to (1, 1).
    pub fn square(&mut self, vertex: impl Fn(Vec2) -> V) {
        self.grid(1, 1, |x, y| vertex(Vec2::new(x as f32, y as f32) * 2.0 - 1.0));
    }
}

/// Triangles on the graphics card.
#[derive(Default)]
pub struct GpuMesh<V> {
    vertices: Buffer<V>,
    indices: Buffer<u32>,
}

impl<V> GpuMesh<V> {
    pub fn upload(&mut self, gl: Gl, triangles: &Triangles<V>) -> &Self {
        self.vertices.upload(gl, &triangles.vertices);
        self.indices.upload_as(gl, BufferType::IndexBuffer, &triangles.indices);
        self
    }

    pub fn release(&mut self, gl: Gl) {
        self.vertices.release(gl);
        self.indices.release(gl);
    }
}

/// Pixels of red, green, blue and alpha, row by row.
#[derive(Clone, Debug)]
pub struct Image {
    pub size: [usize; 2],
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    pub fn blank() -> Self {
        Self { size: [1, 1], pixels: vec![[0; 4]] }
    }

    /// Paints each pixel from its centre's place, with places and channels from 0 to 1.
    pub fn paint(size: [usize; 2], colour: impl Fn(Vec2) -> glam::Vec4) -> Self {
        let scale = Vec2::new(size[0] as f32, size[1] as f32).recip();
        let places = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| Vec2::new(x as f32, y as f32)));
        let bytes = |place: Vec2| (colour((place + 0.5) * scale) * 255.0 + 0.5).to_array().map(|c| c as u8);
        Self { size, pixels: places.map(bytes).collect() }
    }

    pub fn texture(&self, gl: Gl, wrap: TextureWrap) -> TextureId {
        let params = TextureParams { wrap, ..sized(self.size) };
        gl.new_texture_from_data_and_format(self.pixels.as_flattened(), params)
    }

    /// A repeating texture that doesn't shimmer when seen small.
    pub fn mipmapped_texture(&self, gl: Gl) -> TextureId {
        let texture = self.texture(gl, TextureWrap::Repeat);
        gl.texture_generate_mipmaps(texture);
        gl.texture_set_min_filter(texture, FilterMode::Linear, MipmapFilterMode::Nearest);
        texture
    }

    /// Replaces a texture's size and pixels.
    pub fn upload(&self, gl: Gl, texture: TextureId) {
        let [width, height] = self.size.map(|side| side as u32);
        gl.texture_resize(texture, width, height, Some(self.pixels.as_flattened()));
    }
}

fn sized([width, height]: [usize; 2]) -> TextureParams {
    TextureParams { width: width as u32, height: height as u32, ..Default::default() }
}

/// A texture to draw into, with a depth buffer.
#[derive(Default)]
pub struct Target(Option<(RenderPass, [usize; 2])>);

impl Target {
    /// Begins a pass into a cleared texture of this size, and returns the texture.
    pub fn begin(&mut self, gl: Gl, size: Vec2) -> TextureId {
        let size = size.max(Vec2::ONE).as_usizevec2().to_array();
        if let Some((pass, _)) = self.0.take_if(|(_, old)| *old != size) {
            gl.delete_render_pass(pass);
            // Forget cached bindings: a new texture may be given a deleted one's name.
            gl.commit_frame();
        }
        let (pass, _) = *self.0.get_or_insert_with(|| {
            let colour = gl.new_render_texture(sized(size));
            let depth =
                gl.new_render_texture(TextureParams { format: TextureFormat::Depth32, ..sized(size) });
            (gl.new_render_pass(colour, Some(depth)), size)
        });
        gl.begin_pass(Some(pass), PassAction::default());
        gl.render_pass_texture(pass)
    }
}
