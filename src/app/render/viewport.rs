//! A lens's rectangle in the window's pixels, and its projection as OpenGL wants it.

use egui::Color32;
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, Vec2, Vec3};
use macroquad::miniquad::{PassAction, window};

use super::gpu::Gl;
use crate::app::camera::Lens;

#[derive(Clone, Copy)]
pub struct Viewport {
    pub lens: Lens,
    pub pixels_per_point: f32,
    /// In whole pixels.
    pub size: Vec2,
}

impl Viewport {
    pub fn new(lens: Lens, pixels_per_point: f32) -> Self {
        let rect = lens.rect * pixels_per_point;
        let size = rect.max.round() - rect.min.round();
        Self { lens, pixels_per_point, size: Vec2::new(size.x, size.y) }
    }

    /// The lower left corner, in pixels from the window's.
    pub fn corner(&self) -> Vec2 {
        let corner = (self.lens.rect.left_bottom() * self.pixels_per_point).round();
        Vec2::new(corner.x, window::screen_size().1 - corner.y)
    }

    /// Begins a pass into this part of the window. `action` clears all of it, which is quicker than a part.
    pub fn begin(&self, gl: Gl, action: PassAction) {
        gl.begin_default_pass(action);
        let (corner, size) = (self.corner().as_ivec2(), self.size.as_ivec2());
        gl.apply_viewport(corner.x, corner.y, size.x, size.y);
        gl.apply_scissor_rect(corner.x, corner.y, size.x, size.y);
    }

    /// The size in pixels of something as large as it is far.
    pub fn focal(&self) -> f64 {
        self.lens.focal * f64::from(self.pixels_per_point)
    }

    /// From the middle to the upper right corner of the view, one unit ahead.
    pub fn half_view(&self) -> DVec2 {
        self.size.as_dvec2() / (2.0 * self.focal())
    }

    /// The line of sight through a place from (-1, -1) to (1, 1), scaled to reach one unit ahead.
    pub fn toward(&self, at: DVec2) -> DVec3 {
        let across = at * self.half_view();
        self.lens.forward + self.lens.right * across.x + self.lens.up * across.y
    }

    /// The clip coordinates of a point given by [`Lens::seen`]. They are scaled to the camera's
    /// distance, so they fit `f32` at any zoom. There is no far limit.
    pub fn clip(&self, seen: DVec3) -> DVec4 {
        let across = seen.truncate() / self.half_view();
        DVec4::new(across.x, across.y, seen.z - 2.0 * self.lens.near(), seen.z) / self.lens.distance
    }

    /// The matrix of [`Viewport::clip`], for world coordinates in multiples of `unit`.
    pub fn matrix(&self, unit: f64) -> [f32; 16] {
        let eye = self.clip(DVec3::ZERO);
        let axes = DMat3::IDENTITY * unit;
        let [x, y, z] = [0, 1, 2].map(|axis| self.clip(self.lens.turned(axes.col(axis))) - eye);
        DMat4::from_cols(x, y, z, self.clip(self.lens.seen(DVec3::ZERO))).as_mat4().to_cols_array()
    }

    /// Where a point given by [`Lens::seen`] appears: pixels right and up from the middle, and its
    /// value in the depth buffer.
    pub fn place(&self, seen: DVec3) -> Vec3 {
        let depth = 1.0 - 2.0 * self.lens.near() / seen.z;
        (seen.truncate() * (self.focal() / seen.z)).extend(depth.min(FARTHEST)).as_vec3()
    }

    /// The place of a point in the world, if it is within `margin` pixels of the view.
    pub fn place_if_visible(&self, point: DVec3, margin: f32) -> Option<Vec3> {
        let seen = self.lens.seen(point);
        let place = self.place(seen);
        let inside = place.truncate().abs().cmplt(self.size / 2.0 + margin).all();
        (inside && seen.z > self.lens.near()).then_some(place)
    }
}

/// The greatest depth that rounding can't push past the far plane.
pub const FARTHEST: f64 = 0.999_999;

/// A colour's red, green and blue from 0 to 1, as they are displayed.
pub fn rgb(colour: Color32) -> Vec3 {
    Vec3::new(colour.r().into(), colour.g().into(), colour.b().into()) / 255.0
}
