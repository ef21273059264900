//! Procedural maps of stars and planets, painted in as much detail as the zoom needs.
//!
//! A map's colour is half the factor on its globe's own. Alpha is gloss, or a star's streamers.

use std::f32::consts::{PI, TAU};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use glam::{IVec3, Vec2, Vec3, Vec4};
use macroquad::miniquad::{TextureId, TextureWrap};
use rustc_hash::FxHashMap;

use super::{Globe, Surface};
use crate::app::render::Quality;
use crate::app::render::gpu::{Gl, Image};
use crate::app::render::noise::{fractal, hash, smoothstep};

/// Globes of one kind share this many maps.
const VARIANTS: u32 = 4;
/// The width of the map that is painted at once. Wider ones are painted in the background.
const FIRST_WIDTH: usize = 64;

/// A kind of surface, its variant, and the map's width.
type Key = (Surface, u32, usize);

#[derive(Default)]
pub struct Surfaces {
    ready: FxHashMap<Key, TextureId>,
    painting: FxHashMap<Key, Receiver<Image>>,
}

impl Surfaces {
    /// The best map so far for a globe with a radius of `pixels`. A finer one would sparkle.
    pub fn texture(&mut self, gl: Gl, globe: &Globe, pixels: f32, quality: Quality) -> TextureId {
        let (surface, variant) = (globe.surface, globe.seed % VARIANTS);
        let widest = if quality == Quality::High { 2048.0 } else { 1024.0 };
        let wanted = ((pixels * 4.0).min(widest) as usize).next_power_of_two();
        if wanted > FIRST_WIDTH && !self.ready.contains_key(&(surface, variant, wanted)) {
            self.painting.entry((surface, variant, wanted)).or_insert_with(|| {
                let (send, receive) = channel();
                std::thread::spawn(move || send.send(paint(surface, variant, wanted)));
                receive
            });
        }
        let mut widths = (0..=wanted.ilog2()).rev().map(|power| 1 << power);
        widths.find_map(|width| self.ready.get(&(surface, variant, width)).copied()).unwrap_or_else(|| {
            let first = || paint(surface, variant, FIRST_WIDTH).texture(gl, TextureWrap::Repeat);
            *self.ready.entry((surface, variant, FIRST_WIDTH)).or_insert_with(first)
        })
    }

    /// Takes in the maps that have been finished.
    pub fn collect(&mut self, gl: Gl) {
        self.painting.retain(|key, receiver| {
            let finished = receiver.try_recv().map(|image| image.texture(gl, TextureWrap::Repeat));
            self.ready.extend(finished.map(|texture| (*key, texture)));
            finished == Err(TryRecvError::Empty)
        });
    }

    /// Whether a better map is on its way.
    pub fn is_painting(&self) -> bool {
        !self.painting.is_empty()
    }
}

fn paint(surface: Surface, variant: u32, width: usize) -> Image {
    let detail = width.ilog2() - 3;
    let shift = Vec3::new(17.3, 5.1, 9.7) * (variant + 1) as f32;
    Image::paint([width, width / 2], |place| {
        let (height, girth) = ((place.y - 0.5) * PI).sin_cos();
        let spot = Spot { at: (Vec2::from_angle(place.x * TAU) * girth).extend(height), shift, detail };
        let colour = match surface {
            Surface::Star => spot.star(),
            Surface::Rocky => spot.rock(),
            Surface::Earth => spot.earth(),
            Surface::Banded => spot.belts(1.0, true),
            Surface::Ringed => spot.belts(0.45, false),
            Surface::Ice => spot.haze(),
        };
        colour * Vec4::new(0.5, 0.5, 0.5, 1.0)
    })
}

/// A place on a unit globe whose axis is z.
struct Spot {
    at: Vec3,
    /// Makes one variant's noise differ from another's.
    shift: Vec3,
    /// How many octaves of noise the map can hold.
    detail: u32,
}

impl Spot {
    /// Noise with `scale` features to a radius, along each axis.
    fn noise(&self, scale: Vec3) -> f32 {
        let octaves = (self.detail + 1).saturating_sub(scale.max_element().log2() as u32);
        fractal(self.at * scale + self.shift, octaves)
    }

    fn even_noise(&self, scale: f32) -> f32 {
        self.noise(Vec3::splat(scale))
    }

    fn star(&self) -> Vec4 {
        let spots = smoothstep(0.62, 0.8, self.even_noise(7.0)) * smoothstep(0.6, 0.3, self.at.z.abs());
        let heat = 0.09 * self.even_noise(40.0) + 0.05 * self.even_noise(9.0) - 0.5 * spots;
        (1.0 + heat * Vec3::new(0.6, 1.2, 2.2)).extend(0.5 + 0.5 * fractal(self.at * 5.0 + self.shift, 2))
    }

    fn rock(&self) -> Vec4 {
        let plains = smoothstep(0.0, 0.3, self.even_noise(1.6));
        let craters: f32 = (0..self.detail.saturating_sub(2).min(5))
            .map(|n| self.crater(2.5 * 2.1_f32.powi(n as i32)))
            .sum();
        Vec3::splat(1.02 - 0.27 * plains + 0.14 * self.even_noise(6.0) + craters).extend(0.0)
    }

    /// The shading of the crater, if any, in this spot's cell of a lattice.
    fn crater(&self, scale: f32) -> f32 {
        let point = self.at * scale + self.shift;
        let cell = point.floor().as_ivec3();
        let random = |n: i32| hash(cell + IVec3::splat(101 * n));
        let centre = cell.as_vec3() + 0.35 + 0.3 * Vec3::new(random(1), random(2), random(3));
        let offset = (point - centre) / (0.12 + 0.15 * random(4));
        let (out, slope) = (offset.length(), offset.dot(Vec3::new(0.5, 0.3, 0.8)));
        let rim = smoothstep(0.3, 0.0, (out - 1.0).abs());
        0.16 * rim - smoothstep(1.0, 0.8, out) * (0.13 + 0.22 * slope)
    }

    fn earth(&self) -> Vec4 {
        let (height, latitude) = (self.even_noise(1.7) - 0.08, self.at.z.abs());
        let rough = self.even_noise(5.0);
        let dryness = smoothstep(0.3, 0.0, (latitude - 0.38 + 0.35 * rough).abs());
        let soil = Vec3::new(0.16, 0.4, 0.15).lerp(Vec3::new(0.76, 0.64, 0.4), dryness) * (1.0 + 0.3 * rough);
        let sea = Vec3::new(0.05, 0.2, 0.5).lerp(Vec3::new(0.1, 0.42, 0.62), smoothstep(-0.1, 0.02, height));
        let land = smoothstep(0.0, 0.5 / (1 << self.detail) as f32, height);
        let ice = smoothstep(0.95, 0.97, latitude + 0.05 * rough);
        let swirled =
            Spot { at: self.at + 0.12 * Vec3::new(rough, height, -rough), shift: -self.shift, ..*self };
        let cloud = 0.9 * smoothstep(0.08, 0.6, swirled.noise(Vec3::new(3.0, 3.0, 6.5)));
        let white = ice.max(cloud);
        sea.lerp(soil, land).lerp(Vec3::splat(0.97), white).extend((1.0 - land) * (1.0 - white))
    }

    fn belts(&self, contrast: f32, has_storm: bool) -> Vec4 {
        let storm = ((self.at - Vec3::new(0.0, -0.93, -0.36)) * Vec3::new(4.5, 4.5, 8.0)).length();
        let eye = if has_storm { smoothstep(1.0, 0.7, storm) } else { 0.0 };
        let latitude = self.at.z + 0.04 * contrast * self.noise(Vec3::new(6.0, 6.0, 12.0));
        let bands =
            0.55 * (latitude * 15.0).cos() + fractal(Vec3::Z * latitude * 11.0 + self.shift, self.detail - 1);
        let banded = Vec3::new(0.8, 0.6, 0.48).lerp(Vec3::new(1.08, 1.12, 1.2), smoothstep(-0.8, 0.6, bands));
        let poles = smoothstep(0.7, 1.0, self.at.z.abs());
        let colour = Vec3::ONE.lerp(banded, contrast).lerp(Vec3::new(0.72, 0.72, 0.78), 0.8 * poles);
        colour.lerp(Vec3::new(0.98, 0.56, 0.42) * (1.0 + 0.07 * (storm * 14.0).sin()), eye).extend(0.0)
    }

    fn haze(&self) -> Vec4 {
        let wisps = smoothstep(0.4, 0.9, self.noise(Vec3::new(2.5, 2.5, 14.0)));
        (Vec3::splat(0.95 + 0.12 * self.noise(Vec3::new(0.8, 0.8, 5.0))) + wisps * Vec3::new(0.5, 0.3, 0.15))
            .extend(0.0)
    }
}
