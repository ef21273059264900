//! A small picture of a model that can be turned by dragging. It is drawn by the processor, so that a dialog
//! can hold it.

use std::sync::Arc;

use egui::{Color32, ColorImage, Image, Sense, TextureHandle, TextureOptions, Ui, Vec2};
use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

use crate::app::kit::{theme, widgets};
use crate::geometry::{Hollow, Model, Plane, area_vector};

/// Pixels for each point, which smooths the edges.
const SHARPNESS: f32 = 2.0;
const TURN_PER_POINT: f64 = 0.01;
const DRY: Color32 = Color32::from_rgb(240, 214, 170);

#[derive(Clone, Copy, PartialEq)]
struct Look {
    yaw: f64,
    pitch: f64,
    waterline: Option<Plane>,
}

pub struct Preview {
    look: Look,
    drawn: Option<(Arc<Model>, Look, TextureHandle)>,
}

impl Default for Preview {
    fn default() -> Self {
        Self { look: Look { yaw: -0.6, pitch: 0.4, waterline: None }, drawn: None }
    }
}

impl Preview {
    /// What lies below the waterline is blue.
    pub fn show(&mut self, ui: &mut Ui, size: Vec2, model: &Arc<Model>, waterline: Option<Plane>) {
        let (rect, response) = ui.allocate_exact_size(size, Sense::drag());
        let drag = response.drag_delta();
        widgets::named(
            response,
            "Model",
            "Drag to turn the view. Blue is under water, with the model held upright",
        );
        self.look = Look {
            yaw: self.look.yaw + f64::from(drag.x) * TURN_PER_POINT,
            pitch: (self.look.pitch + f64::from(drag.y) * TURN_PER_POINT).clamp(-1.5, 1.5),
            waterline,
        };
        self.drawn.take_if(|(old, look, _)| !Arc::ptr_eq(old, model) || *look != self.look);
        let (.., texture) = self.drawn.get_or_insert_with(|| {
            let image = draw(model, self.look, [size.x, size.y].map(|side| (side * SHARPNESS) as usize));
            (model.clone(), self.look, ui.ctx().load_texture("model preview", image, TextureOptions::LINEAR))
        });
        ui.painter().rect_filled(rect, 6.0, ui.visuals().extreme_bg_color);
        Image::new((texture.id(), size)).paint_at(ui, rect);
    }
}

fn draw(model: &Model, look: Look, [width, height]: [usize; 2]) -> ColorImage {
    let turn = DMat3::from_rotation_x(look.pitch) * DMat3::from_rotation_y(look.yaw);
    let canvas = DVec2::new(width as f64, height as f64);
    let radius = model.drawn().vertices.iter().map(|vertex| vertex.length()).fold(0.0, f64::max);
    let zoom = 0.49 * canvas.min_element() / radius;
    let light = DVec3::new(-0.35, 0.75, 0.55).normalize();
    let is_dry = |hollow: &&Hollow| {
        look.waterline.is_some_and(|surface| surface.height_of(hollow.lowest_rim(surface.normal)) > 0.0)
    };
    let dry_hollows: Vec<&Hollow> = model.hollows().iter().filter(is_dry).collect();
    let mut image = ColorImage::new([width, height], Color32::TRANSPARENT);
    let mut nearest = vec![f64::NEG_INFINITY; width * height];
    for corners in model.drawn().corners() {
        let seen = corners.map(|corner| turn * corner);
        let normal = area_vector(seen).normalize_or_zero();
        if normal.z <= 0.0 {
            continue;
        }
        let brightness = (0.55 + 0.45 * normal.dot(light)) as f32;
        let [dry, wet] = [DRY, theme::SKY].map(|colour| Color32::BLACK.lerp_to_gamma(colour, brightness));
        let depths = DVec3::from(seen.map(|corner| corner.z));
        let heights =
            DVec3::from(corners.map(|at| look.waterline.map_or(1.0, |surface| surface.height_of(at))));
        let just_outside = corners.iter().sum::<DVec3>() / 3.0 + turn.transpose() * normal * (0.01 * radius);
        let wet = if heights.min_element() < 0.0
            && dry_hollows.iter().any(|hollow| hollow.contains(just_outside))
        {
            dry
        } else {
            wet
        };
        let pixels = seen.map(|corner| canvas * 0.5 + corner.xy() * DVec2::new(zoom, -zoom));
        cover(pixels, canvas, |x, y, weights| {
            let (pixel, depth) = (y * width + x, depths.dot(weights));
            if depth > nearest[pixel] {
                nearest[pixel] = depth;
                image.pixels[pixel] = if heights.dot(weights) < 0.0 { wet } else { dry };
            }
        });
    }
    image
}

/// Calls `paint` with each pixel of a triangle, and how near it is to each corner.
fn cover([a, b, c]: [DVec2; 3], canvas: DVec2, mut paint: impl FnMut(usize, usize, DVec3)) {
    let first = a.min(b).min(c).max(DVec2::ZERO).as_usizevec2();
    let last = a.max(b).max(c).min(canvas - 1.0).as_usizevec2();
    let area = (b - a).perp_dot(c - a);
    for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
        let at = DVec2::new(x as f64, y as f64) + 0.5;
        let (a, b, c) = (a - at, b - at, c - at);
        let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
        if weights.cmpge(DVec3::ZERO).all() {
            paint(x, y, weights);
        }
    }
}
