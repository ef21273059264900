//! Liquid that crosses a rim: running in as over a weir, pouring out, or passing freely.

use glam::DVec3;

use super::bath::Placement;
use super::holds::{Cabin, Cabins, Hold};
use super::limits::MAX_LAYERS;
use super::{Body, Event, Medium, TankWorld};
use crate::geometry::{OpenHollow, Plane};

/// The share of the ideal flow that a sharp-edged opening lets through.
const DISCHARGE: f64 = 0.6;
/// Volumes within this share of a hollow's count as level with each other.
const LEVEL_ENOUGH: f64 = 0.01;
/// Less than this share of a hollow's volume pours out at once.
const DREGS: f64 = 1e-5;

/// What happens at a rim in one substep.
enum Crossing {
    Nothing,
    In {
        volume: f64,
        at: DVec3,
    },
    Out {
        volume: f64,
        at: DVec3,
    },
    GoesAwash,
    /// It stops being awash, and keeps what is in it.
    Closes,
}

/// A hollow's rim against the liquid outside it, in the part's coordinates.
struct Rim<'a> {
    hollow: &'a OpenHollow,
    up: DVec3,
    outside: Option<Plane>,
    lowest: DVec3,
    /// How deep the lowest and the highest point lie in the liquid outside; negative above it.
    depths: (f64, f64),
    faces_down: bool,
}

impl<'a> Rim<'a> {
    fn new(hollow: &'a OpenHollow, place: &Placement, outside: Option<Plane>) -> Self {
        let (up, outside) = (place.turn.row(1), outside.map(|plane| place.localise(plane)));
        let points = || hollow.rim().iter().copied();
        let lowest = points().min_by(|a, b| a.dot(up).total_cmp(&b.dot(up))).unwrap_or_default();
        let depths = points().map(|point| outside.map_or(f64::NEG_INFINITY, |plane| -plane.height_of(point)));
        let depths = depths.fold((f64::NEG_INFINITY, f64::INFINITY), |(most, least), depth| {
            (most.max(depth), least.min(depth))
        });
        Self { hollow, up, outside, lowest, depths, faces_down: hollow.opening().dot(up) < 0.0 }
    }

    /// Air can neither leave nor enter a hollow whose opening faces down, all under the surface.
    fn traps_air(&self) -> bool {
        self.faces_down && self.depths.1 > 0.0
    }

    fn volume_below(&self, offset: f64) -> f64 {
        self.hollow.cut(Plane { normal: self.up, offset }).volume
    }

    fn crossing(&self, hold: &Hold, inner_offset: Option<f64>, gravity: f64, time: f64) -> Crossing {
        let (room, filled) = (self.hollow.volume(), hold.volume() + hold.cargo.volume);
        let Some(outside) = self.outside.filter(|_| self.depths.0 > 0.0) else {
            return match inner_offset {
                _ if hold.awash => Crossing::Closes,
                Some(offset) if offset >= self.lowest.dot(self.up) - 1e-9 * room.cbrt() => {
                    self.pouring(hold, filled - self.volume_below(self.lowest.dot(self.up)), gravity, time)
                }
                _ => Crossing::Nothing,
            };
        };
        let level = self.hollow.cut(outside).volume;
        let has_bubble = self.traps_air() && level < (1.0 - LEVEL_ENOUGH) * room;
        if hold.awash {
            return if has_bubble { Crossing::Closes } else { Crossing::Nothing };
        }
        if !has_bubble && (filled - level).abs() < LEVEL_ENOUGH * room {
            return Crossing::GoesAwash;
        }
        if filled > level {
            return if self.traps_air() {
                Crossing::Nothing
            } else {
                self.pouring(hold, filled - level, gravity, time)
            };
        }
        let highest = || self.hollow.rim().iter().map(|point| point.dot(self.up)).fold(f64::MIN, f64::max);
        let goal = if self.traps_air() { level.min(self.volume_below(highest())) } else { level };
        let inflow = self.inflow(outside, inner_offset, gravity) * time;
        // Cargo that stands in the hollow takes a share of the rise, so the goal is neared by halves.
        Crossing::In { volume: inflow.min((goal - filled) / 2.0).max(0.0), at: self.lowest }
    }

    /// The flow over each stretch of the rim as over a weir, which may be drowned from the inside.
    fn inflow(&self, outside: Plane, inner_offset: Option<f64>, gravity: f64) -> f64 {
        let (mut flow, mut section) = (0.0, 0.0);
        let rim = self.hollow.rim();
        for (index, &point) in rim.iter().enumerate() {
            let length =
                rim[(index + 1) % rim.len()].distance(rim[(index + rim.len() - 1) % rim.len()]) / 2.0;
            let drowned = inner_offset.map_or(0.0, |offset| (offset - point.dot(self.up)).max(0.0));
            let head = -outside.height_of(point) - drowned;
            if head > 0.0 {
                let area = length * (drowned + head * 2.0 / 3.0);
                flow += area * (2.0 * gravity * head).sqrt();
                section += area;
            }
        }
        DISCHARGE * flow * (self.hollow.opening().length() / section).min(1.0)
    }

    /// What stands above the way out leaves at the pace that the opening allows.
    fn pouring(&self, hold: &Hold, excess: f64, gravity: f64, time: f64) -> Crossing {
        let room = self.hollow.volume();
        let rate = DISCHARGE * self.hollow.opening().length() * (gravity * room.cbrt()).sqrt() / room;
        let share = if excess < DREGS * room { 1.0 } else { (rate * time).min(0.5) };
        let volume =
            if hold.volume() < DREGS * room { hold.volume() } else { (excess * share).min(hold.volume()) };
        if volume > 0.0 && excess > 0.0 {
            Crossing::Out { volume, at: self.lowest }
        } else {
            Crossing::Nothing
        }
    }
}

impl Body {
    fn surface_around(&self, part: usize) -> Option<Plane> {
        self.immersions[part].bath.surfaces().last().map(|surface| surface.plane)
    }

    /// Floods the hollows that liquid could run into, for a body that starts under the surface.
    pub(super) fn flood_if_under(&mut self) {
        for index in 0..self.holds.len() {
            let (hollow, part) = (self.holds[index].hollow(self.design()), self.holds[index].part);
            let rim = Rim::new(hollow, &self.placement(part, self.pose), self.surface_around(part));
            let upturned = hollow.opening().normalize_or_zero().dot(rim.up) < -0.1;
            self.holds[index].awash = rim.depths.0 > 0.0 && !upturned;
        }
    }

    pub(super) fn level_holds(&mut self, setting: &super::Setting) {
        for index in 0..self.holds.len() {
            let part = self.holds[index].part;
            let (place, outside) = (self.placement(part, self.pose), self.surface_around(part));
            self.holds[index].level(&self.build.design, &place, outside, setting);
        }
    }
}

impl TankWorld {
    /// Moves liquid across every rim. `free` is the volume of each layer that no hollow holds.
    pub(super) fn cross_rims(
        &mut self,
        cabins: &Cabins,
        free: &mut [f64; MAX_LAYERS],
        time: f64,
        events: &mut Vec<Event>,
    ) {
        for cabin in &cabins.all {
            let body = &self.bodies[cabin.body];
            let (hold, design) = (&body.holds[cabin.hold], body.design());
            let place = body.placement(hold.part, body.pose);
            let rim = Rim::new(hold.hollow(design), &place, body.surface_around(hold.part));
            let inner_offset = hold.pool.map(|pool| pool.offset);
            let in_world = |point: DVec3| place.centre + place.turn * point;
            let host = cabins.shelter(cabin.within);
            match rim.crossing(hold, inner_offset, self.setting.gravity, time) {
                Crossing::Nothing => {}
                Crossing::In { volume, at } => self.draw_in(cabin, host, volume, in_world(at), free),
                Crossing::Closes => {
                    let (volume, centre) = (hold.wet_volume, in_world(hold.wet_centre));
                    self.hold_of(cabin).awash = false;
                    self.draw_in(cabin, host, volume, centre, free);
                }
                Crossing::GoesAwash => {
                    let volumes = std::mem::take(&mut self.hold_of(cabin).volumes);
                    self.hold_of(cabin).awash = true;
                    self.receive(host, volumes, free);
                }
                Crossing::Out { volume, at } => {
                    let (at, volumes) = (in_world(at), self.hold_of(cabin).take(volume));
                    events.push(Event::Pour {
                        body: self.bodies[cabin.body].id,
                        at,
                        volume,
                        layer: DVec3::from(volumes).max_position(),
                    });
                    match cabins.below(at, cabin) {
                        None if !self.setting.is_over_floor(at) => self.lose(volumes),
                        catcher => self.receive(catcher, volumes, free),
                    }
                }
            }
        }
    }

    fn hold_of(&mut self, cabin: &Cabin) -> &mut Hold {
        &mut self.bodies[cabin.body].holds[cabin.hold]
    }

    /// Fills a hollow from the hull that it is in, or else from the tank's layer at a point.
    fn draw_in(
        &mut self,
        cabin: &Cabin,
        host: Option<&Cabin>,
        volume: f64,
        at: DVec3,
        free: &mut [f64; MAX_LAYERS],
    ) {
        let mut drawn = [0.0; MAX_LAYERS];
        if let Some(host) = host {
            drawn = self.hold_of(host).take(volume);
        } else if let Some(top) = self.setting.liquids.len().checked_sub(1) {
            let body = &self.bodies[cabin.body];
            let layer = match body.immersions[body.holds[cabin.hold].part].bath.medium_at(at) {
                Medium::Liquid(layer) => layer,
                Medium::Air => top,
            };
            drawn[layer] = volume.min(free[layer]).max(0.0);
            free[layer] -= drawn[layer];
        }
        self.receive(Some(cabin), drawn, free);
    }

    /// Gives liquid to a hollow, or back to the tank.
    fn receive(&mut self, cabin: Option<&Cabin>, volumes: [f64; MAX_LAYERS], free: &mut [f64; MAX_LAYERS]) {
        let hold = cabin.map(|cabin| self.hold_of(cabin)).filter(|hold| !hold.awash);
        for (total, volume) in hold.map_or(free, |hold| &mut hold.volumes).iter_mut().zip(volumes) {
            *total += volume;
        }
    }
}

impl Hold {
    /// Takes out up to `volume` of its mixture.
    fn take(&mut self, volume: f64) -> [f64; MAX_LAYERS] {
        let share = if volume < self.volume() { volume / self.volume() } else { 1.0 };
        let taken = self.volumes.map(|held| held * share);
        self.volumes = self.volumes.map(|held| held * (1.0 - share));
        taken
    }
}
