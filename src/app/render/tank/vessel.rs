//! The geometry of the tank itself: its glass, and the liquid's surface, sides and waterline.

use egui::Color32;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Droplet, TankPicture};
use crate::app::render::Dot;
use crate::app::render::flat::FlatVertex;
use crate::app::render::gpu::{Triangles, block};
use crate::app::render::strokes::Strokes;
use crate::app::render::viewport::Viewport;

/// The corners of the floor, anticlockwise from above, as shares of the tank's x and z.
const CORNERS: [Vec2; 4] = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];
/// As a share of the tank's longest side.
const GLASS_THICKNESS: f32 = 0.007;
const GLASS_EDGE: Color32 = Color32::from_rgb(150, 225, 220);

block! {
    pub struct Vertex {
        position: Vec3,
    }
}

/// One of the four panes, from its left end to its right as seen from outside.
#[derive(Clone, Copy)]
struct Wall {
    ends: [Vec2; 2],
    /// Whether the eye is on its outer side.
    near: bool,
}

pub struct Vessel<'a> {
    picture: &'a TankPicture,
    view: &'a Viewport,
    /// Of the surface's mesh, along x and z. Finer waves are drawn by their slopes alone.
    cells: [usize; 2],
    walls: [Wall; 4],
}

impl<'a> Vessel<'a> {
    /// `fineness` is the size on the screen, in pixels, of a cell of the surface's mesh.
    pub fn new(picture: &'a TankPicture, view: &'a Viewport, fineness: f32) -> Self {
        let (size, eye) = (picture.size.xz(), view.lens.eye.as_vec3().xz());
        let cells_per_metre = (view.focal() / view.lens.distance) as f32 / fineness;
        let shown = |along: glam::DVec3| 1.0 - view.lens.forward.dot(along).powi(2) as f32 * 0.82;
        let wanted = size * cells_per_metre * Vec2::new(shown(glam::DVec3::X), shown(glam::DVec3::Z));
        let cells = [0, 1].map(|axis| (wanted[axis] as usize).min(picture.waves.cells[axis]).max(1));
        let walls = [0, 1, 2, 3].map(|index| {
            let ends = [CORNERS[index], CORNERS[(index + 1) % 4]];
            Wall { ends, near: (ends[1] - ends[0]).perp_dot(eye - (ends[0] - 0.5) * size) > 0.0 }
        });
        Self { picture, view, cells, walls }
    }

    fn at(&self, place: Vec2, height: f32) -> Vec3 {
        ((place - 0.5) * self.picture.size.xz()).extend(height).xzy()
    }

    fn on_surface(&self, place: Vec2) -> Vec3 {
        self.at(place, (self.picture.level() + self.picture.waves.height_at(place)).max(0.0))
    }

    fn vertex(&self, point: Vec3) -> Vertex {
        Vertex { position: point / self.picture.size.max_element() }
    }

    /// The top surface, ordered from far to near, so that it needs no depth test.
    pub fn surface(&self) -> Triangles<Vertex> {
        let ([columns, rows], eye) = (self.cells, self.view.lens.eye);
        let toward_eye = |share: f32, side: f64| if side > 0.0 { share } else { 1.0 - share };
        let mut triangles = Triangles::default();
        triangles.grid(columns, rows, |column, row| {
            let x = toward_eye(column as f32 / columns as f32, eye.x);
            self.vertex(self.on_surface(Vec2::new(x, toward_eye(row as f32 / rows as f32, eye.z))))
        });
        triangles
    }

    /// Where the surface meets a pane.
    fn waterline(&self, wall: Wall) -> Vec<Vec3> {
        let steps = self.cells[usize::from(wall.ends[0].x == wall.ends[1].x)];
        (0..=steps)
            .map(|step| self.on_surface(wall.ends[0].lerp(wall.ends[1], step as f32 / steps as f32)))
            .collect()
    }

    fn walls(&self, near: bool) -> impl Iterator<Item = Wall> {
        self.walls.into_iter().filter(move |wall| wall.near == near)
    }

    /// The liquid against the near panes.
    pub fn sides(&self) -> Triangles<Vertex> {
        let mut triangles = Triangles::default();
        for line in self.walls(true).map(|wall| self.waterline(wall)) {
            // One wide piece below the waves is much quicker to fill than many thin ones.
            let trough = line.iter().fold(f32::MAX, |lowest, point| lowest.min(point.y));
            let (last, overlap) = (line.len() - 1, self.picture.size.y * 4e-3);
            triangles.grid(1, 1, |end, top| self.vertex(line[end * last].with_y(trough * top as f32)));
            triangles.grid(last, 1, |step, top| {
                self.vertex(if top == 1 {
                    line[step]
                } else {
                    line[step].with_y((trough - overlap).max(0.0))
                })
            });
        }
        triangles
    }

    fn stroke(&self, strokes: &mut Strokes, points: &[Vec3], width: f32, colour: Color32) {
        let dots: Vec<_> = points.iter().map(|point| Dot { position: point.as_dvec3(), colour }).collect();
        strokes.line(&dots, width, false);
    }

    /// The lines that the surface and the boundaries between layers leave on the glass.
    pub fn add_waterlines(&self, strokes: &mut Strokes) {
        let Some((top, lower)) = self.picture.layers.split_last() else { return };
        let [r, g, b] = (top.tint.glow.powf(0.5) * 110.0 + 150.0).to_array().map(|channel| channel as u8);
        let bright = Color32::from_rgb(r, g, b);
        for wall in self.walls {
            let (width, opacity) = if wall.near { (2.0, 0.95) } else { (1.3, 0.6) };
            self.stroke(strokes, &self.waterline(wall), width, bright.gamma_multiply(opacity));
        }
        for (layer, wall) in lower.iter().flat_map(|layer| self.walls(true).map(move |wall| (layer, wall))) {
            let ends = wall.ends.map(|end| self.at(end, layer.top));
            self.stroke(strokes, &ends, 1.5, Color32::WHITE.gamma_multiply(0.55));
        }
    }

    /// The sheen of the far or near panes above the liquid, and their polished top edges.
    pub fn panes(&self, near: bool) -> Triangles<FlatVertex> {
        let (rim, mut triangles) = (self.picture.size.y, Triangles::default());
        let vertex = |point, opacity: f32| {
            FlatVertex::at(self.view, point, [0.5, 0.8, 0.85, 1.0].map(|c| c * opacity))
        };
        for wall in self.walls(near) {
            let sheen = [[0.0, 0.0], [0.11, 0.035]];
            triangles.grid(1, 1, |end, top| {
                vertex(
                    self.at(wall.ends[end], if top == 1 { rim } else { self.picture.level() }),
                    sheen[top][end],
                )
            });
            triangles.grid(1, 1, |end, out| vertex(self.corner(wall.ends[end], rim, out == 1), 0.4));
            for end in wall.ends {
                triangles.grid(1, 1, |out, top| vertex(self.corner(end, rim * top as f32, out == 1), 0.16));
            }
        }
        triangles
    }

    /// A corner of the glass, on its inner or outer face.
    fn corner(&self, place: Vec2, height: f32, outer: bool) -> Vec3 {
        let thickness = f32::from(outer) * GLASS_THICKNESS * self.picture.size.max_element();
        self.at(place, height) + (place * 2.0 - 1.0).extend(0.0).xzy() * thickness
    }

    /// The edges of the far or near panes.
    pub fn add_edges(&self, strokes: &mut Strokes, near: bool) {
        let rim = self.picture.size.y;
        let colour = GLASS_EDGE.gamma_multiply(if near { 0.6 } else { 0.35 });
        for wall in self.walls(near) {
            for outer in [false, true] {
                let faint = colour.gamma_multiply(if outer { 1.0 } else { 0.6 });
                self.stroke(strokes, &wall.ends.map(|end| self.corner(end, rim, outer)), 1.0, faint);
                for end in wall.ends {
                    let upright = [0.0, rim].map(|height| self.corner(end, height, outer));
                    self.stroke(strokes, &upright, 1.0, faint.gamma_multiply(0.6));
                }
            }
        }
    }

    /// The foot of the near panes.
    pub fn add_foot(&self, strokes: &mut Strokes) {
        for wall in self.walls(true) {
            self.stroke(
                strokes,
                &wall.ends.map(|end| self.corner(end, 0.0, false)),
                2.0,
                GLASS_EDGE.gamma_multiply(0.8),
            );
        }
    }

    fn place_of(&self, droplet: &Droplet) -> Option<(Vec3, f32)> {
        let position = droplet.position.as_dvec3();
        let radius = droplet.radius / self.view.lens.point_size(position) as f32 * self.view.pixels_per_point;
        Some((self.view.place_if_visible(position, radius)?, radius.min(40.0) + 0.7))
    }

    /// Each bubble is a bright ring with a glint.
    pub fn add_bubbles(&self, strokes: &mut Strokes) {
        for bubble in &self.picture.bubbles {
            let Some((place, radius)) = self.place_of(bubble) else { continue };
            let fade = |colour: Color32, share: f32| colour.gamma_multiply(share * bubble.opacity);
            strokes.disc(place, radius, 1.3, fade(Color32::from_rgb(215, 245, 255), 0.55));
            strokes.disc(place, radius * 0.75, radius * 0.5, fade(Color32::from_rgb(20, 110, 150), 0.5));
            strokes.disc(
                place + Vec3::new(-0.3, 0.35, 0.0) * radius,
                radius * 0.4,
                1.0,
                fade(Color32::WHITE, 0.9),
            );
        }
    }

    /// Each drop is a bright head with a short streak behind it.
    pub fn add_spray(&self, strokes: &mut Strokes) {
        let glow = self.picture.layers.last().map_or(Vec3::ONE, |layer| layer.tint.glow);
        let [r, g, b] = (glow.powf(0.5) * 90.0 + 185.0).to_array().map(|channel| channel as u8);
        for drop in &self.picture.drops {
            let Some((place, radius)) = self.place_of(drop) else { continue };
            let colour = Color32::from_rgb(r, g, b).gamma_multiply(drop.opacity * 0.85);
            let tail = Dot {
                position: (drop.position - drop.velocity * 0.03).as_dvec3(),
                colour: Color32::TRANSPARENT,
            };
            let head = Dot { position: drop.position.as_dvec3(), colour: colour.gamma_multiply(0.6) };
            strokes.line(&[tail, head], radius / self.view.pixels_per_point, false);
            strokes.disc(place, radius, (radius - 2.0).max(1.3), colour);
        }
    }
}
