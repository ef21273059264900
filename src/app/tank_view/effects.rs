//! Spray, bubbles and foam. They are for show: nothing here acts on the world.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::app::render::tank::{Droplet, Waves};
use crate::sim::World;
use crate::sim::tank::{Body, Event, TankWorld};

const MOST_DROPS: usize = 700;
const MOST_BUBBLES: usize = 260;
/// Foam fades to a third in this many seconds, in a tank a metre long.
const FOAM_SECONDS: f32 = 0.55;

pub fn waves_of(world: &TankWorld, foam: Vec<f32>) -> Waves {
    Waves { cells: world.waves().cells(), heights: world.waves().heights().into(), foam }
}

/// The tank as the effects need it.
struct Pool {
    size: Vec3,
    level: f32,
    gravity: f32,
    waves: Waves,
}

impl Pool {
    fn place_of(&self, point: Vec3) -> Vec2 {
        point.xz() / self.size.xz() + 0.5
    }

    fn holds(&self, point: Vec3) -> bool {
        self.place_of(point).min_element() >= 0.0 && self.place_of(point).max_element() <= 1.0
    }

    /// The height of the liquid, or of the ground beside the tank.
    fn surface_at(&self, point: Vec3) -> f32 {
        if self.holds(point) { self.level + self.waves.height_at(self.place_of(point)) } else { 0.0 }
    }

    /// Effects are sized to the tank, so that they show in one of any size.
    fn unit(&self) -> f32 {
        self.size.max_element()
    }

    /// The speed of a fall from the height `unit`, roughly. It stays above zero without gravity.
    fn brisk(&self) -> f32 {
        (self.gravity.max(1.0) * self.unit()).sqrt()
    }
}

/// A body, as far as it stirs up the liquid.
#[derive(Clone, Copy)]
struct Stir {
    centre: Vec3,
    radius: f32,
    velocity: Vec3,
}

pub struct Effects {
    pub drops: Vec<Droplet>,
    pub bubbles: Vec<Droplet>,
    /// One value for each cell of the waves.
    pub foam: Vec<f32>,
    random: fastrand::Rng,
    /// The world's time when it was last followed.
    time: f64,
}

impl Default for Effects {
    fn default() -> Self {
        Self { drops: vec![], bubbles: vec![], foam: vec![], random: fastrand::Rng::with_seed(1), time: 0.0 }
    }
}

impl Effects {
    /// Clears everything if the world has jumped to another time, as in a rewind.
    pub fn forget_if_elsewhen(&mut self, world: &TankWorld) {
        if self.time != world.time() {
            *self = Self { time: world.time(), ..Self::default() };
        }
    }

    /// Follows one frame of the world.
    pub fn follow(&mut self, world: &TankWorld, events: &[Event]) {
        let seconds = (world.time() - self.time).clamp(0.0, world.stepping().frame_time()) as f32;
        self.time = world.time();
        let pool = &Pool {
            size: world.setting().size.as_vec3(),
            level: world.level() as f32,
            gravity: world.setting().gravity as f32,
            waves: waves_of(world, Vec::new()),
        };
        self.advance(pool, seconds);
        let is_brisk = |body: &&Body| body.velocity().length() as f32 > 0.03 * pool.brisk();
        for body in world.bodies().iter().filter(is_brisk).filter(|body| body.displaced_volume() > 0.0) {
            let (centre, velocity) = (body.centre_of_mass().as_vec3(), body.velocity().as_vec3());
            let stir = Stir { centre, radius: 0.55 * body.reach() as f32, velocity };
            if centre.y + stir.radius > pool.surface_at(centre) {
                self.splash(pool, stir, seconds);
            } else {
                self.shed_bubbles(pool, stir, seconds);
            }
        }
        for event in events {
            match *event {
                Event::Splash { at, speed, radius } => {
                    let stir = Stir {
                        centre: at.as_vec3(),
                        radius: radius as f32,
                        velocity: Vec3::NEG_Y * speed as f32,
                    };
                    self.splash(pool, stir, (radius / speed) as f32);
                }
                Event::Pour { at, volume, .. } => self.pour(pool, volume, |_| at.as_vec3()),
                Event::Overflow { volume } => self.pour(pool, volume, |random| {
                    let around = Vec2::from_angle(random.f32() * TAU);
                    (around / around.abs().max_element() * 0.52).extend(1.0).xzy() * pool.size
                }),
                Event::Left { .. } => {}
            }
        }
    }

    /// Lets a volume of liquid fall as drops, from wherever `source` says.
    fn pour(&mut self, pool: &Pool, volume: f64, source: impl Fn(&mut fastrand::Rng) -> Vec3) {
        let count = self.count((volume as f32).cbrt() / pool.unit() * 400.0);
        for _ in 0..count.min(MOST_DROPS - self.drops.len()) {
            let scatter = self.scatter();
            let position = source(&mut self.random) + scatter * 0.02 * pool.unit();
            let radius = pool.unit() * (0.0015 + 0.003 * self.random.f32());
            self.drops.push(Droplet {
                position,
                velocity: (scatter - Vec3::Y) * 0.05 * pool.brisk(),
                radius,
                opacity: 1.0,
            });
        }
    }

    /// A point in a cube of side 1 about the origin.
    fn scatter(&mut self) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.random.f32() - 0.5))
    }

    fn advance(&mut self, pool: &Pool, seconds: f32) {
        self.foam.resize(pool.waves.heights.len(), 0.0);
        let lasts = (-seconds / (FOAM_SECONDS * pool.unit().sqrt())).exp();
        self.foam.iter_mut().for_each(|foam| *foam = (*foam * lasts - 1e-4).max(0.0));
        self.add_whitecaps(pool);

        let foam = &mut self.foam;
        self.drops.retain_mut(|drop| {
            let was_inside = pool.holds(drop.position);
            drop.velocity.y -= pool.gravity * seconds;
            drop.position += drop.velocity * seconds;
            drop.opacity -= seconds * 0.2 * pool.brisk() / pool.unit();
            let has_landed = drop.velocity.y < 0.0 && drop.position.y < pool.surface_at(drop.position);
            if has_landed {
                add_foam(foam, pool, drop.position, 0.0, 0.12);
            }
            let hit_glass = was_inside != pool.holds(drop.position) && drop.position.y < pool.size.y;
            !has_landed && !hit_glass && drop.opacity > 0.0
        });
        self.bubbles.retain_mut(|bubble| {
            let rise = pool.brisk() * (0.04 + 9.0 * bubble.radius / pool.unit());
            let sway = Vec2::from_angle(bubble.position.y / bubble.radius * 0.25) * 0.3;
            let share = (seconds * 3.0 * pool.brisk() / pool.unit()).min(1.0);
            bubble.velocity = bubble.velocity.lerp(Vec3::new(sway.x, 1.0, sway.y) * rise, share);
            bubble.position += bubble.velocity * seconds;
            let has_burst = bubble.position.y > pool.surface_at(bubble.position);
            if has_burst {
                add_foam(foam, pool, bubble.position, 0.0, 0.3);
            }
            !has_burst
        });
    }

    /// Crests that are sharp enough to break turn white.
    fn add_whitecaps(&mut self, pool: &Pool) {
        let columns = pool.waves.cells[0].max(1);
        let cell = pool.size.x / columns as f32;
        for (row, foam) in pool.waves.heights.chunks(columns).zip(self.foam.chunks_mut(columns)) {
            for (heights, foam) in row.windows(3).zip(foam.iter_mut().skip(1)) {
                let sharpness = (2.0 * heights[1] - heights[0] - heights[2]) / cell;
                *foam = foam.max(((sharpness - 0.2) * 3.0).min(0.8));
            }
        }
    }

    /// A body is passing through the surface: a crown of spray, and foam around it.
    fn splash(&mut self, pool: &Pool, stir: Stir, seconds: f32) {
        let speed = stir.velocity.with_y(stir.velocity.y.min(stir.velocity.y * 0.4)).length();
        let vigour = speed / pool.brisk() - 0.12;
        if vigour <= 0.0 {
            return;
        }
        add_foam(&mut self.foam, pool, stir.centre, stir.radius * 1.35, (vigour * 1.5).min(0.6));
        let swept = speed * seconds / pool.unit();
        let count = self.count(swept * 13_000.0 * vigour.min(0.6) * (stir.radius / pool.unit()).sqrt());
        for _ in 0..count.min(MOST_DROPS - self.drops.len()) {
            let out = Vec2::from_angle(self.random.f32() * TAU).extend(0.0).xzy();
            let position = stir.centre + out * stir.radius * (0.9 + 0.3 * self.random.f32());
            // The slow part of the crown is still a sheet, drawn as broad faint drops.
            let lift = self.random.f32().powi(2);
            let is_sheet = lift < 0.2;
            let upward = speed.min(1.5 * pool.brisk()) * (0.3 + 0.55 * lift);
            let velocity = (out * (0.15 + 0.4 * self.random.f32()) + Vec3::Y) * upward
                + stir.velocity.with_y(0.0) * 0.35;
            let fine = pool.unit() * (0.0007 + 0.003 * self.random.f32().powi(4));
            let (radius, opacity) =
                if is_sheet { ((0.22 * stir.radius).min(0.012 * pool.unit()), 0.42) } else { (fine, 1.0) };
            if pool.holds(position) {
                let position = position.with_y(pool.surface_at(position));
                self.drops.push(Droplet { position, velocity, radius, opacity });
            }
        }
    }

    /// A body is going down through the liquid, and sheds the air that it dragged in.
    fn shed_bubbles(&mut self, pool: &Pool, stir: Stir, seconds: f32) {
        let sinking = -stir.velocity.y - 0.02 * pool.brisk();
        let count = self.count(sinking * seconds / pool.unit() * 900.0 * (stir.radius / pool.unit()).sqrt());
        for _ in 0..count.min(MOST_BUBBLES - self.bubbles.len()) {
            let scatter = self.scatter();
            let position = stir.centre + (scatter * 1.3 - stir.velocity.normalize_or_zero()) * stir.radius;
            let radius = pool.unit() * (0.001 + 0.004 * self.random.f32().powi(4));
            if position.y < pool.surface_at(position) && pool.holds(position) {
                let velocity = (stir.velocity + scatter * sinking) * 0.3;
                self.bubbles.push(Droplet { position, velocity, radius, opacity: 1.0 });
            }
        }
    }

    /// A whole number that is `mean` on average.
    fn count(&mut self, mean: f32) -> usize {
        (mean + self.random.f32()) as usize
    }
}

/// Adds foam to the cells within `radius` of a point, and at least to the one that it is in.
fn add_foam(foam: &mut [f32], pool: &Pool, at: Vec3, radius: f32, amount: f32) {
    let cells = Vec2::from(pool.waves.cells.map(|count| count as f32));
    let (middle, reach) = (pool.place_of(at) * cells, (radius / pool.size.xz() * cells).max(Vec2::ONE));
    let (first, end) = ((middle - reach).as_usizevec2(), (middle + reach).ceil().min(cells).as_usizevec2());
    for z in first.y..end.y {
        for x in first.x..end.x {
            let away = ((Vec2::new(x as f32, z as f32) + 0.5 - middle) / reach).length_squared();
            if let Some(foam) = foam.get_mut(z * pool.waves.cells[0] + x) {
                *foam = (*foam + amount * (1.0 - away * away).max(0.0)).min(0.85);
            }
        }
    }
}
