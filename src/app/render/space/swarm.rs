//! Very many dots, plotted into one texture. That is far quicker than a primitive for each.

use glam::Vec2;
use macroquad::miniquad::{ShaderError, TextureId, TextureWrap};

use super::Dot;
use crate::app::render::flat::ImagePainter;
use crate::app::render::gpu::{Gl, Image};
use crate::app::render::viewport::Viewport;

/// Past this many, each dot is one pixel.
const MOST_ROUND_DOTS: usize = 40_000;

pub struct SwarmPainter {
    painter: ImagePainter,
    image: Image,
    texture: TextureId,
}

impl SwarmPainter {
    pub fn new(gl: Gl) -> Result<Self, ShaderError> {
        let image = Image::blank();
        let texture = image.texture(gl, TextureWrap::Clamp);
        Ok(Self { painter: ImagePainter::new(gl)?, image, texture })
    }

    pub fn draw(&mut self, gl: Gl, view: &Viewport, dots: &[Dot], width: f32) {
        // One texel to a point is sharp enough, and bounds the work at high resolutions.
        plot(&mut self.image, &Viewport::new(view.lens, 1.0), dots, width);
        self.image.upload(gl, self.texture);
        self.painter.draw(gl, self.texture);
    }
}

fn plot(image: &mut Image, view: &Viewport, dots: &[Dot], width: f32) {
    let size = view.size.max(Vec2::ONE).as_usizevec2();
    image.size = size.to_array();
    image.pixels.clear();
    image.pixels.resize(size.element_product(), [0; 4]);
    let mut cover = |x: usize, y: usize, dot: &Dot, share: f32| {
        let (pixel, share) = (&mut image.pixels[y * size.x + x], (share * 256.0) as u32);
        let colour = dot.colour.to_array().map(|channel| (u32::from(channel) * share) >> 8);
        for (old, new) in pixel.iter_mut().zip(colour) {
            *old = (new + ((u32::from(*old) * (256 - colour[3])) >> 8)).min(255) as u8;
        }
    };
    let radius = width.clamp(1.0, 4.0) / 2.0 + 0.3;
    // Fainter as they get more, so that a dense swarm shows its structure.
    let faintness = (MOST_ROUND_DOTS as f32 * 2.0 / dots.len() as f32).sqrt().min(1.0);
    for dot in dots {
        let Some(place) = view.place_if_visible(dot.position, -radius - 1.0) else { continue };
        let at = place.truncate() + view.size / 2.0;
        if dots.len() > MOST_ROUND_DOTS {
            cover(at.x as usize, at.y as usize, dot, faintness);
            continue;
        }
        let (low, high) = ((at - radius + 0.5).as_usizevec2(), (at + radius + 0.5).as_usizevec2());
        for y in low.y..high.y {
            for x in low.x..high.x {
                let away = at.distance_squared(Vec2::new(x as f32, y as f32) + 0.5);
                cover(x, y, dot, (1.0 - away / (radius * radius)).max(0.0));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::{Color32, Rect, pos2};
    use glam::DVec3;

    use super::*;
    use crate::app::camera::{Camera, Pose, Up};

    #[test]
    fn dots_land_where_the_lens_puts_them_and_the_rest_are_left_out() {
        let pose = Pose { target: DVec3::ZERO, distance: 10.0, yaw: 0.2, pitch: 1.0 };
        let lens = Camera::new(Up::Z, pose).lens(Rect::from_min_max(pos2(0.0, 0.0), pos2(101.0, 77.0)));
        let marked = DVec3::new(1.0, 1.5, 0.0);
        let place = lens.project(marked).unwrap();
        let mut random = fastrand::Rng::with_seed(2);
        for count in [5000, MOST_ROUND_DOTS + 1] {
            let mut anywhere = || DVec3::from_array([(); 3].map(|()| (random.f64() - 0.5) * 30.0));
            let mut dots: Vec<_> =
                (0..count).map(|_| Dot { position: anywhere(), colour: Color32::BLUE }).collect();
            dots.extend([DVec3::NAN, marked].map(|position| Dot { position, colour: Color32::RED }));
            let mut image = Image::blank();
            plot(&mut image, &Viewport::new(lens, 1.0), &dots, 3.0);
            let reddest = (0..image.pixels.len()).max_by_key(|index| image.pixels[*index][0]).unwrap();
            assert_eq!((reddest % 101, 76 - reddest / 101), (place.x as usize, place.y as usize));
        }
    }
}
