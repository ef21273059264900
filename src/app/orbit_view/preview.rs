//! Keeps a prediction up to date for the throw that is being aimed, or else for the selected body.

use std::time::Duration;

use super::viewpoint::{period_at, view_radius};
use super::{OrbitView, Stage};
use crate::app::kit::job::Job;
use crate::progress::Progress;
use crate::sim::World;
use crate::sim::orbit::{Elements, Forecast, NoPlan, OrbitWorld, Prediction, State, Subject};

/// While aiming, a prediction that takes no longer than this shows in the very frame that asked for it.
const PATIENCE: Duration = Duration::from_millis(5);
/// A moving body's prediction is extended this often.
const FRAMES_PER_RENEWAL: u64 = 20;
/// The planets are flown this much further than asked, so that a changing aim can reuse their paths.
const SPARE_FORECAST: f64 = 1.5;

/// Tells whether the world is still the one that was predicted from.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    frame: u64,
    edit_count: u64,
}

#[derive(Clone)]
struct Question {
    stamp: Stamp,
    subject: Subject,
    duration: f64,
}

#[derive(Clone)]
struct Planets {
    stamp: Stamp,
    duration: f64,
    forecast: Forecast,
}

#[derive(Default)]
pub struct Preview {
    asked: Option<Question>,
    job: Option<Job<Result<(Planets, Prediction), NoPlan>>>,
    planets: Option<Planets>,
    pub prediction: Option<Prediction>,
}

impl Question {
    fn is_about_same_body(&self, other: &Self) -> bool {
        matches!((&self.subject, &other.subject), (Subject::New(_), Subject::New(_)))
            || self.subject == other.subject
    }

    fn is_answered_by(&self, old: &Self) -> bool {
        let frames_allowed = if matches!(self.subject, Subject::New(_)) { 0 } else { FRAMES_PER_RENEWAL };
        self.subject == old.subject
            && self.stamp.edit_count == old.stamp.edit_count
            && (old.stamp.frame..=old.stamp.frame + frames_allowed).contains(&self.stamp.frame)
            && (self.duration - old.duration).abs() <= 0.1 * old.duration
    }

    fn answer(
        self,
        world: &OrbitWorld,
        known: Option<Planets>,
        progress: &Progress,
    ) -> Result<(Planets, Prediction), NoPlan> {
        let planets = match known.filter(|known| known.stamp == self.stamp && known.duration >= self.duration)
        {
            Some(planets) => planets,
            None => {
                let is_aiming = matches!(self.subject, Subject::New(_));
                let duration = self.duration * if is_aiming { SPARE_FORECAST } else { 1.0 };
                Planets { stamp: self.stamp, duration, forecast: Forecast::new(world, duration, progress)? }
            }
        };
        let prediction =
            planets.forecast.predict_until(&self.subject, world.time() + self.duration, progress)?;
        Ok((planets, prediction))
    }
}

impl Preview {
    fn tend(&mut self, question: Question, patience: Duration, stage: &Stage) {
        if self.asked.as_ref().is_some_and(|old| !question.is_about_same_body(old)) {
            *self = Self::default();
        }
        // A job is left to finish even when it is out of date, or a moving mouse would never see a path.
        self.collect(Duration::ZERO, stage);
        if self.job.is_none() && self.asked.as_ref().is_none_or(|old| !question.is_answered_by(old)) {
            let (world, known) = (stage.world.clone(), self.planets.clone());
            self.asked = Some(question.clone());
            self.job = Some(Job::start(move |progress| question.answer(&world, known, progress)));
            self.collect(patience, stage);
        }
    }

    fn collect(&mut self, patience: Duration, stage: &Stage) {
        if let Some(answer) = Job::finished_within(&mut self.job, patience, stage.ctx) {
            (self.planets, self.prediction) = answer.ok().unzip();
        }
    }
}

impl OrbitView {
    pub(super) fn tend_preview(&mut self, stage: &Stage) {
        let world = stage.world;
        let selected = stage.selected.and_then(|id| world.body(id)).filter(|body| !body.fixed);
        let (subject, state, last_burn) = match (self.aimed(stage), selected) {
            (Some((_, body)), _) => (Subject::New(body.clone()), body.state, None),
            (None, Some(body)) if body.mass == 0.0 || !body.burns.is_empty() => {
                (Subject::Body(body.id), body.state, body.burns.last().map(|burn| burn.at))
            }
            _ => return self.preview = Preview::default(),
        };
        let (own_orbit, across_view) = time_scales(state, stage);
        let usual = last_burn.map_or(across_view.min(1.25 * own_orbit), |at| at - world.time() + across_view);
        let past_the_pass = self
            .assist
            .as_ref()
            .and_then(|assist| assist.pass_time)
            .map_or(0.0, |at| 1.5 * (at - world.time()));
        let duration = (usual * stage.preferences.look_ahead()).max(past_the_pass);
        let question =
            Question { stamp: Stamp { frame: stage.frame, edit_count: stage.edit_count }, subject, duration };
        self.preview.tend(question, if self.is_aiming() { PATIENCE } else { Duration::ZERO }, stage);
    }
}

/// The period of the orbit that a state will be on, and roughly the time that it takes to cross the view.
fn time_scales(state: State, stage: &Stage) -> (f64, f64) {
    let (world, view_radius) = (stage.world, view_radius(&stage.lens()));
    let Some((sun, primary)) = world.sun().zip(world.primary_at(state.position, 0.0)) else {
        return (f64::INFINITY, 600.0 * world.stepping().frame_time());
    };
    let gm = |mass| world.gravity_constant() * mass;
    let (centre, state) = match world.sphere_of_influence(primary.id) {
        Some(sphere) if sphere < view_radius => {
            // What counts from afar is the speed that is left after climbing out of the planet's well.
            let relative = state - primary.state;
            let left = (2.0 * relative.orbital_energy(gm(primary.mass))).max(0.0).sqrt();
            (
                sun,
                State::new(
                    state.position,
                    primary.state.velocity + relative.velocity.normalize_or_zero() * left,
                ),
            )
        }
        _ => (primary, state),
    };
    let relative = state - centre.state;
    let own_orbit = Elements::of(relative, gm(centre.mass)).and_then(|orbit| orbit.period());
    (
        own_orbit.unwrap_or(f64::INFINITY),
        0.65 * period_at(view_radius.max(relative.position.length()), gm(centre.mass)),
    )
}
