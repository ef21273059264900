//! Draws the views' pictures with OpenGL. Text and markers are painted over them by egui.

mod flat;
mod gpu;
mod noise;
mod space;
mod strokes;
pub mod tank;
mod viewport;

use macroquad::miniquad::{RenderingBackend, ShaderError};
use serde::{Deserialize, Serialize};
pub use space::{Dot, Globe, Glow, Line, SpacePicture, Surface};

use space::SpaceRenderer;
use tank::{TankPicture, TankRenderer};
use viewport::Viewport;

/// How much work goes into a picture. It never changes the physics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// Fewer pixels and effects, for a large window without a graphics card.
    Low,
    /// Every effect.
    #[default]
    Medium,
    /// Every effect, with smoother edges and finer detail.
    High,
}

/// What one view shows in one frame. Its lens says where in the window.
#[derive(Clone, Debug)]
pub enum Picture {
    Space(SpacePicture),
    Tank(TankPicture),
}

/// Holds what is kept on the graphics card, each part made when first needed.
#[derive(Default)]
pub struct Renderer {
    space: Option<SpaceRenderer>,
    tank: Option<TankRenderer>,
}

impl Renderer {
    /// Draws a picture into the window. Call it before egui paints.
    ///
    /// It fails only if the graphics driver can't compile the shaders.
    pub fn draw(
        &mut self,
        gl: &mut dyn RenderingBackend,
        picture: &Picture,
        pixels_per_point: f32,
        quality: Quality,
    ) -> Result<(), ShaderError> {
        let (Picture::Space(SpacePicture { lens, .. }) | Picture::Tank(TankPicture { lens, .. })) = picture;
        let view = Viewport::new(*lens, pixels_per_point);
        if view.size.min_element() < 1.0 {
            return Ok(());
        }
        match picture {
            Picture::Space(picture) => {
                let space = self.space.take().map_or_else(|| SpaceRenderer::new(gl), Ok)?;
                self.space.insert(space).draw(gl, picture, &view, quality);
            }
            Picture::Tank(picture) => {
                let tank = self.tank.take().map_or_else(|| TankRenderer::new(gl), Ok)?;
                self.tank.insert(tank).draw(gl, picture, &view, quality)?;
            }
        }
        Ok(())
    }

    /// Whether another frame would show more detail, though nothing has moved.
    pub fn is_refining(&self) -> bool {
        self.space.as_ref().is_some_and(SpaceRenderer::is_refining)
    }
}
