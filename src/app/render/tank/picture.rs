//! What a view asks to have drawn of the tank, in metres.

use std::sync::Arc;

use egui::Color32;
use glam::{Quat, Vec2, Vec3};

use super::forms::Sculpture;
use crate::app::camera::Lens;

/// One frame of the tank.
#[derive(Clone, Debug)]
pub struct TankPicture {
    pub lens: Lens,
    /// Inside the glass. The origin is the middle of the floor.
    pub size: Vec3,
    /// Moves the caustics.
    pub time: f64,
    /// From the bottom up; at most three.
    pub layers: Vec<Layer>,
    pub waves: Waves,
    pub solids: Vec<Solid>,
    /// Drawn see-through, in their finish's colour, over everything else.
    pub ghosts: Vec<Solid>,
    pub drops: Vec<Droplet>,
    pub bubbles: Vec<Droplet>,
}

impl TankPicture {
    /// The mean height of the top surface.
    pub fn level(&self) -> f32 {
        self.layers.last().map_or(0.0, |layer| layer.top)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub top: f32,
    pub tint: Tint,
}

/// How a liquid looks, in linear light.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tint {
    /// How much of each colour it stops along the tank's length.
    pub absorption: Vec3,
    /// The colour of a great depth of it.
    pub glow: Vec3,
    pub metallic: bool,
}

/// The top surface, at the centres of cells that tile it. Rows run along x.
#[derive(Clone, Debug, Default)]
pub struct Waves {
    pub cells: [usize; 2],
    /// Above the level. Empty for a flat surface.
    pub heights: Vec<f32>,
    /// From 0 to 1. May be empty.
    pub foam: Vec<f32>,
}

impl Waves {
    /// The height in a cell, or in the nearest one that there is.
    pub fn height_in(&self, x: isize, z: isize) -> f32 {
        let [x, z] = [(x, 0), (z, 1)].map(|(at, axis)| (at.max(0) as usize).min(self.cells[axis].max(1) - 1));
        self.heights.get(z * self.cells[0] + x).copied().unwrap_or(0.0)
    }

    /// The height at a place given as shares of the tank's x and z.
    pub fn height_at(&self, place: Vec2) -> f32 {
        let at = place * Vec2::from(self.cells.map(|count| count as f32)) - 0.5;
        let (x, z, share) = (at.x.floor() as isize, at.y.floor() as isize, at - at.floor());
        let row = |z| self.height_in(x, z) * (1.0 - share.x) + self.height_in(x + 1, z) * share.x;
        row(z) * (1.0 - share.y) + row(z + 1) * share.y
    }
}

/// A form that fills a box.
#[derive(Clone, Debug)]
pub enum Form {
    Box,
    Ball,
    /// A ball in coloured segments.
    BeachBall,
    /// Along y.
    Cylinder,
    Sculpture(Arc<Sculpture>),
}

#[derive(Clone, Debug)]
pub struct Solid {
    pub form: Form,
    pub centre: Vec3,
    pub rotation: Quat,
    pub half_size: Vec3,
    pub finish: Finish,
    /// From 0 to 1, for what is selected or pointed at.
    pub highlight: f32,
    pub shelter: Shelter,
}

/// What a hull keeps the tank's liquid from. The heights are those of its flood water.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shelter {
    Open,
    /// The hull's own inner faces.
    Hull(f32),
    /// All of something that it carries.
    Cargo(f32),
}

/// How a material looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finish {
    pub colour: Color32,
    /// The colour of the pattern's marks.
    pub accent: Color32,
    pub pattern: Pattern,
    /// From 0 to 1.
    pub gloss: f32,
    /// From 0 to 1.
    pub metallic: f32,
}

impl Finish {
    /// Plain glossy paint.
    pub const fn paint(colour: Color32) -> Self {
        Self { colour, accent: colour, pattern: Pattern::Mottled, gloss: 0.8, metallic: 0.0 }
    }
}

/// In the order of the pattern texture's channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Grain,
    Speckled,
    Mottled,
    Cracked,
}

/// A drop of spray or a bubble.
#[derive(Clone, Copy, Debug)]
pub struct Droplet {
    pub position: Vec3,
    pub velocity: Vec3,
    pub radius: f32,
    pub opacity: f32,
}
