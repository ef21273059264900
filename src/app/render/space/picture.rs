//! What a view asks to have drawn of space. Sizes on the screen are in egui's points.

use egui::Color32;
use glam::DVec3;

use crate::app::camera::Lens;

/// One frame of space, over a star field.
#[derive(Clone, Debug)]
pub struct SpacePicture {
    pub lens: Lens,
    pub globes: Vec<Globe>,
    pub lines: Vec<Line>,
    /// Small bodies, up to millions.
    pub dots: Vec<Dot>,
    /// The width of a dot.
    pub dot_size: f32,
    pub glows: Vec<Glow>,
}

impl SpacePicture {
    /// Nothing but the star field.
    pub fn new(lens: Lens) -> Self {
        Self { lens, globes: vec![], lines: vec![], dots: vec![], dot_size: 2.5, glows: vec![] }
    }
}

/// What a globe is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Surface {
    /// Shines, has a corona, and lights the other globes.
    Star,
    /// Cratered.
    Rocky,
    /// Oceans, continents and clouds, in their own colours.
    Earth,
    /// A giant with belts and a storm.
    Banded,
    /// A banded giant with rings.
    Ringed,
    /// Smooth and hazy, like Uranus, Neptune or Venus.
    Ice,
}

#[derive(Clone, Copy, Debug)]
pub struct Globe {
    pub centre: DVec3,
    pub radius: f64,
    /// The least radius on the screen, so that it shows at any zoom.
    pub least_radius: f32,
    pub colour: Color32,
    pub surface: Surface,
    /// Tells apart globes with the same kind of surface.
    pub seed: u32,
    /// Radians turned about its axis.
    pub spin: f32,
    /// Drawn translucent, to show where a body will be.
    pub ghost: bool,
}

impl Globe {
    /// The radius that it has on the screen.
    pub fn screen_radius(&self, lens: &Lens) -> f32 {
        ((self.radius / lens.point_size(self.centre)) as f32).max(self.least_radius)
    }
}

/// A smooth line through points. It may pass behind the eye or far off the screen.
#[derive(Clone, Debug)]
pub struct Line {
    /// Colour and opacity blend from each to the next.
    pub points: Vec<Dot>,
    pub width: f32,
    pub dashed: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Dot {
    pub position: DVec3,
    /// Premultiplied as everywhere in egui, so `gamma_multiply` fades it.
    pub colour: Color32,
}

/// Soft light added to the picture, such as the flash of an impact.
#[derive(Clone, Copy, Debug)]
pub struct Glow {
    pub centre: DVec3,
    /// On the screen.
    pub radius: f32,
    pub colour: Color32,
}
