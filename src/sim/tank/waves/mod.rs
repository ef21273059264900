//! Linear waves on the top surface, with exact dispersion: each standing wave of the tank is an
//! oscillator that is turned through its phase, so any step is stable.

mod footprint;
mod transform;

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};

use super::{Paddle, Setting};
pub(super) use footprint::Footprint;
use transform::Basis;

/// Sources are smoothed over this many cells.
const SMOOTHING_CELLS: f64 = 1.6;
/// Every wave decays at this rate a second, and at the second times its wave number squared.
const DECAY: (f64, f64) = (0.2, 0.0005);
/// Tanks of these widths decay at those rates. In others time is scaled as gravity scales it.
const USUAL_WIDTHS: (f64, f64) = (1.0, 12.0);
/// A crest that would stand higher than this share of the depth breaks.
const BREAKING_HEIGHT: f64 = 0.6;
/// Modes below this share of the tank's width are gone.
const STILL: f64 = 1e-10;

/// The height of the top surface above its mean level.
#[derive(Clone)]
pub struct Waves {
    basis: Arc<Basis>,
    turn: Option<Arc<Turn>>,
    /// Each mode's height, and its rate of rise over its frequency.
    modes: [Vec<f32>; 2],
    heights: Vec<f32>,
    /// Volume that has been pushed into each cell since the last advance.
    source: Vec<f32>,
    disturbed: bool,
    calm: bool,
}

/// What decides how the modes turn in one advance.
#[derive(Clone, Copy)]
pub(super) struct Conditions {
    pub time_step: f64,
    pub gravity: f64,
    pub depth: f64,
    /// In m²/s.
    pub viscosity: f64,
}

/// For each mode, half of an advance as a complex factor, and the gain from a source to it.
struct Turn {
    conditions: Conditions,
    factors: Vec<[f32; 3]>,
}

impl Waves {
    pub(super) fn new(setting: &Setting) -> Self {
        let basis = Arc::new(Basis::new(setting.size.xz()));
        let (modes, grid) =
            (vec![0.0; basis.modes.element_product()], vec![0.0; basis.cells.element_product()]);
        let modes = [modes.clone(), modes];
        Self { basis, turn: None, modes, heights: grid.clone(), source: grid, disturbed: false, calm: true }
    }

    /// Cells along x and along z.
    pub fn cells(&self) -> [usize; 2] {
        self.basis.cells.to_array()
    }

    /// At the centres of the cells, in rows along x, starting from the corner at -x and -z.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    pub fn is_calm(&self) -> bool {
        self.calm
    }

    /// The height at `(x, z)`, or at the nearest point in the tank.
    #[inline]
    pub fn height_at(&self, point: DVec2) -> f64 {
        self.corners(point).into_iter().map(|(cell, weight)| self.heights[cell] * weight).sum::<f32>().into()
    }

    /// Starts the first standing wave along x, with its crest at the wall at -x.
    pub(super) fn slosh(&mut self, amplitude: f64) {
        self.modes[0][self.basis.modes.y] = 2.0 * amplitude as f32;
        self.basis.to_grid(&self.modes[0], &mut self.heights);
        self.calm = false;
    }

    /// A smaller source than this makes no wave, which lets a tank at rest stay calm and cost little.
    fn least_volume(&self) -> f64 {
        0.1 * STILL * self.basis.floor.element_product() * self.basis.floor.max_element()
    }

    /// Heaps up a volume of liquid at a point. The mean level is not the waves' concern.
    #[inline]
    pub(super) fn push(&mut self, point: DVec2, volume: f64) {
        for (cell, weight) in self.corners(point) {
            self.source[cell] += volume as f32 * weight;
        }
        self.disturbed = true;
    }

    /// The paddle's push between two times. One end travels further than the other, which crosses the waves.
    pub(super) fn paddle(&mut self, paddle: Paddle, [from, to]: [f64; 2], conditions: Conditions) {
        // Waves stir the liquid only to a depth of their length over 2π.
        let depth = conditions.depth.min(conditions.gravity * (paddle.period / TAU).powi(2));
        let volume = (paddle.offset(to) - paddle.offset(from)) * depth * self.basis.cell.y;
        for (z, row) in self.source.chunks_exact_mut(self.basis.cells.x).enumerate() {
            let across = (z as f64 + 0.5) / self.basis.cells.y as f64;
            row[0] += (volume * (1.0 + 0.4 * (PI * across).cos())) as f32;
        }
        self.disturbed = true;
    }

    /// The source joins halfway through. At either end it would push on a body that moves steadily.
    pub(super) fn advance(&mut self, conditions: Conditions) {
        if self.calm && !self.disturbed {
            return;
        }
        self.disturbed = false;
        let source = self.basis.drain_to_modes(&mut self.source);
        let turn = self.turn_for(conditions);
        let still = (STILL * self.basis.floor.max_element()) as f32;
        let [heights, rates] = &mut self.modes;
        for (((height, rate), source), [cos, sin, gain]) in
            heights.iter_mut().zip(rates).zip(source).zip(&turn.factors)
        {
            let half = |height: f32, rate: f32| (height * cos + rate * sin, rate * cos - height * sin);
            let middle = half(*height, *rate);
            let end = half(middle.0 + source * gain, middle.1);
            (*height, *rate) = if end.0.abs() + end.1.abs() < still { (0.0, 0.0) } else { end };
        }
        self.calm = self.modes.iter().flatten().all(|&mode| mode == 0.0);
        self.basis.to_grid(&self.modes[0], &mut self.heights);
        self.break_crests((BREAKING_HEIGHT * conditions.depth) as f32);
    }

    fn break_crests(&mut self, most: f32) {
        if self.heights.iter().fold(false, |any, height| any | (height.abs() > most)) {
            let shrink = most / self.heights.iter().fold(0.0, |peak, height| height.abs().max(peak));
            self.modes.iter_mut().flatten().chain(&mut self.heights).for_each(|value| *value *= shrink);
        }
    }

    fn turn_for(&mut self, now: Conditions) -> Arc<Turn> {
        let serves = |Conditions { time_step, gravity, depth, viscosity }| {
            (gravity, viscosity) == (now.gravity, now.viscosity)
                && (time_step - now.time_step).abs() <= 1e-6 * time_step
                && (depth - now.depth).abs() <= 0.005 * depth
        };
        self.turn.take_if(|turn| !serves(turn.conditions));
        self.turn.get_or_insert_with(|| Arc::new(Turn::new(&self.basis, now))).clone()
    }

    /// The four cells around a point, with their bilinear weights.
    #[inline]
    fn corners(&self, point: DVec2) -> [(usize, f32); 4] {
        let Basis { cells, per_cell, middle, .. } = *self.basis;
        let at = (point * per_cell + middle).max(DVec2::ZERO).min(middle * (2.0 - 1e-9));
        let low = at.as_ivec2();
        let [x, z] = (at - low.as_dvec2()).as_vec2().to_array();
        let first = low.y as usize * cells.x + low.x as usize;
        [
            (first, (1.0 - x) * (1.0 - z)),
            (first + 1, x * (1.0 - z)),
            (first + cells.x, (1.0 - x) * z),
            (first + cells.x + 1, x * z),
        ]
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<f32>() * 2 * (self.heights.len() + self.modes[0].len())
    }
}

impl Turn {
    fn new(basis: &Basis, conditions: Conditions) -> Self {
        let Conditions { time_step, gravity, depth, viscosity } = conditions;
        let width = basis.floor.element_product().sqrt();
        let slowness = (width / width.clamp(USUAL_WIDTHS.0, USUAL_WIDTHS.1)).sqrt();
        let smoothing = SMOOTHING_CELLS * basis.cell.max_element();
        let factors = basis.wave_vectors().map(|vector| {
            let k = vector.length();
            let frequency = (gravity * k * (k * depth).tanh()).sqrt();
            let decay = DECAY.0 / slowness + (DECAY.1 * slowness.powi(3) + 2.0 * viscosity) * k * k;
            let (sin, cos) = (frequency * time_step / 2.0).sin_cos();
            let kept = (-decay * time_step / 2.0).exp();
            let gain = 4.0 / basis.floor.element_product() * (-(k * smoothing).powi(2) / 2.0).exp();
            // A source's mean is left out: it raises the level instead.
            [cos * kept, sin * kept, if k > 0.0 { gain } else { 0.0 }].map(|factor| factor as f32)
        });
        Self { conditions, factors: factors.collect() }
    }
}
