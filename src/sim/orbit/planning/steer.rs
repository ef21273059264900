//! Corrects a throw or a burn under full gravity until it makes a chosen pass.

use glam::{DMat3, DVec3};

use super::{Approach, Ending, Forecast, NoPlan, Prediction, Subject};
use crate::progress::Progress;
use crate::sim::{BodyId, Refusal};

/// A pass is good enough when it misses by this share of its distance.
const CLOSE_ENOUGH: f64 = 1e-5;
const MOST_CORRECTIONS: usize = 16;

/// The pass to make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    pub planet: BodyId,
    /// From its centre, at the closest.
    pub distance: f64,
    /// The direction of the incoming velocity, relative to the planet. It need only be roughly right.
    pub approach: DVec3,
    /// The pole of the path round the planet, at right angles to `approach`.
    pub pole: DVec3,
    /// When to pass.
    pub time: f64,
    /// Whether `time` is to be met, or only tells this pass from others.
    pub keep_time: bool,
}

impl Forecast {
    /// Finds the velocity for which `subject` makes the pass, by Newton's method from `guess`.
    pub fn steer(
        &self,
        subject: impl Fn(DVec3) -> Subject,
        guess: DVec3,
        goal: &Goal,
        progress: &Progress,
    ) -> Result<(DVec3, Prediction), NoPlan> {
        let lost =
            || NoPlan::from(Refusal("no nearby path makes that pass; try another distance or time".into()));
        let (gm, until) = (self.gm(goal.planet)?, goal.time + 0.4 * (goal.time - self.world.time));
        let attempt = |velocity: DVec3| -> Result<Option<(DVec3, f64)>, NoPlan> {
            let prediction = self.predict_until(&subject(velocity), until, progress)?;
            Ok(pass_in(&prediction, goal)
                .map(|pass| goal.miss(&pass, gm))
                .filter(|(miss, _)| miss.is_finite()))
        };
        let mut velocity = guess;
        let (mut miss, speed) = attempt(velocity)?.ok_or_else(lost)?;
        for _ in 0..MOST_CORRECTIONS {
            if miss.length() < CLOSE_ENOUGH {
                return Ok((velocity, self.predict(&subject(velocity), progress)?));
            }
            let mut slopes = DMat3::ZERO;
            for (column, axis) in DVec3::AXES.into_iter().enumerate() {
                let nudge = 1e-7 * speed;
                *slopes.col_mut(column) =
                    (attempt(velocity + axis * nudge)?.ok_or_else(lost)?.0 - miss) / nudge;
            }
            let correction = -least_change(slopes, miss, goal.keep_time).ok_or_else(lost)?;
            let mut better = None;
            for share in [1.0, 0.5, 0.2, 0.05] {
                let trial = velocity + correction * share;
                better =
                    attempt(trial)?.filter(|new| new.0.length() < miss.length()).map(|new| (trial, new.0));
                if better.is_some() {
                    break;
                }
            }
            (velocity, miss) = better.ok_or_else(lost)?;
        }
        Err(lost())
    }

    pub(super) fn gm(&self, id: BodyId) -> Result<f64, Refusal> {
        Ok(self.world.existing(id)?.mass * self.world.gravity_constant())
    }
}

/// The pass that is meant: the nearest of those at about the right time, or an impact in its place.
pub(super) fn pass_in(prediction: &Prediction, goal: &Goal) -> Option<Approach> {
    let last = prediction.path.last();
    let is_timely =
        |pass: &Approach| goal.time - pass.time < 0.5 * (goal.time - prediction.path.first().time);
    let impact = match &prediction.ending {
        Ending::Impact(collision) if collision.other.id == goal.planet => prediction
            .paths
            .state_at(goal.planet, last.time)
            .map(|other| Approach { time: last.time, body: last.state, other }),
        _ => None,
    };
    let passes = prediction.approaches(goal.planet).chain(impact).filter(is_timely);
    passes
        .take_while(|pass| pass.time <= goal.time + 0.4 * (goal.time - prediction.path.first().time))
        .min_by(|a, b| a.distance().total_cmp(&b.distance()))
}

impl Goal {
    /// How far a pass is from this one, in its distance, its plane and its time; and its speed.
    ///
    /// The first two are in angular momentum, which unlike the distance is linear in the aim, changes sign
    /// from one side of the planet to the other, and is known even for a path that ends in an impact.
    fn miss(&self, pass: &Approach, gm: f64) -> (DVec3, f64) {
        let relative = pass.body - pass.other;
        let speed =
            (2.0 * (relative.orbital_energy(gm) + gm / self.distance)).max(0.01 * gm / self.distance).sqrt();
        let momentum = relative.angular_momentum() / (self.distance * speed);
        let across = momentum.dot(self.approach.cross(self.pole));
        // On the right side this is the momentum's length, however far off `approach` was.
        let along =
            momentum.dot(self.pole).hypot(momentum.dot(self.approach)).copysign(momentum.dot(self.pole));
        let late = if self.keep_time { (pass.time - self.time) * speed / self.distance } else { 0.0 };
        (DVec3::new(along - 1.0, across, 0.1 * late), speed)
    }
}

/// The smallest change that `slopes` turn into `miss`. Without `all_three`, the third row is left out.
fn least_change(slopes: DMat3, miss: DVec3, all_three: bool) -> Option<DVec3> {
    let (first, second) = (slopes.row(0), slopes.row(1));
    let third = if all_three { slopes.row(2) } else { first.cross(second) };
    let change = DMat3::from_cols(first, second, third).try_inverse()?.transpose() * miss;
    change.is_finite().then_some(change)
}
