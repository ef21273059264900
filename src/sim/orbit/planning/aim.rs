//! Aim assist: finds the throw or burn that passes a planet on a chosen side, at a chosen distance.
//!
//! Two-body arcs for many flight times give first guesses. The cheapest that has the wanted effect is then
//! corrected under full gravity.

use std::f64::consts::PI;

use glam::{DQuat, DVec3};
use lambert_izzo::{LambertInput, RevolutionBudget, TransferWay, lambert};

use super::steer::pass_in;
use super::{Approach, Ending, Forecast, Goal, NoPlan, Prediction, Subject};
use crate::progress::Progress;
use crate::sim::orbit::body::check_vector;
use crate::sim::orbit::{Body, Burn, DeltaV, Elements, NewBody, OrbitWorld, State};
use crate::sim::{BodyId, Refusal};
use crate::text::significant;

/// The flight times that are tried, over that of a Hohmann transfer.
const SHORTEST_FLIGHT: f64 = 0.06;
const LONGEST_FLIGHT: f64 = 2.5;
const FLIGHT_TIMES: i32 = 72;
/// How many guesses are corrected before giving up.
const MOST_GUESSES: usize = 10;
/// A guess must change the speed by this share of the most that its turn could.
const LEAST_EFFECT: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Behind the planet.
    Gain,
    /// Ahead of it.
    Lose,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Departure {
    /// A new probe at this position.
    Point(DVec3),
    /// A new probe at this distance from a body's centre, on the side that suits.
    Body { id: BodyId, distance: f64 },
    /// A burn by a body at this time, in place of those that it has from then on.
    Burn { id: BodyId, at: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    pub from: Departure,
    pub planet: BodyId,
    pub side: Side,
    /// From the planet's centre, at the closest.
    pub distance: f64,
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// A new probe, or a body with its burns. [`Subject::command`] carries it out.
    pub subject: Subject,
    /// Of the burn, or of the throw relative to what it is thrown from or to a circular orbit there.
    pub delta_v: f64,
    pub pass: Approach,
    pub prediction: Prediction,
}

/// Where and when the flight starts.
struct Site {
    time: f64,
    /// The velocity is the one that costs nothing.
    state: State,
    /// A body whose gravity the flight first has to leave, with its `G M`.
    host: Option<(State, f64)>,
    /// For a launch from a body: how far from `state` it starts, in a direction of choice.
    clearance: f64,
}

struct Guess {
    start: State,
    goal: Goal,
    cost: f64,
}

fn refuse<T>(problem: String) -> Result<T, NoPlan> {
    Err(Refusal(problem).into())
}

impl OrbitWorld {
    /// Solves an aim by this world's own method, or says why it cannot be done.
    pub fn aim(&self, aim: &Aim, progress: &Progress) -> Result<Solution, NoPlan> {
        let (planet, primary) = self.check_target(aim)?;
        let (site, earlier_burns, orbit) = self.site(aim, &primary, progress)?;
        let gm = self.gravity_constant() * primary.mass;
        let radii = [site.state, planet.state].map(|state| state.position.distance(primary.state.position));
        let hohmann = PI * ((0.5 * (radii[0] + radii[1])).powi(3) / gm).sqrt();
        let wait = site.time - self.time;
        let forecast = Forecast::new(self, 1.4 * (wait + LONGEST_FLIGHT * hohmann), progress)?;

        let step = (LONGEST_FLIGHT / SHORTEST_FLIGHT).powf(1.0 / f64::from(FLIGHT_TIMES - 1));
        let flight_times = (0..FLIGHT_TIMES).map(|index| hohmann * SHORTEST_FLIGHT * step.powi(index));
        let mut guesses: Vec<Guess> = flight_times
            .flat_map(|time| {
                [TransferWay::Short, TransferWay::Long]
                    .map(|way| forecast.guess(aim, &primary, &site, time, way))
            })
            .flatten()
            .collect();
        guesses.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        // Neighbouring flight times tend to fail alike, so later attempts skip more of them.
        let chosen = (0..MOST_GUESSES).filter_map(|attempt| guesses.get(attempt * (attempt + 1) / 2));
        for Guess { start, goal, .. } in chosen {
            let subject = |velocity: DVec3| match aim.from {
                Departure::Burn { id, at } => {
                    let burn =
                        Burn { at, delta_v: DeltaV::from_vector(velocity - site.state.velocity, orbit) };
                    Subject::WithBurns(id, earlier_burns.iter().copied().chain([burn]).collect())
                }
                _ => Subject::New(NewBody::probe("Probe", State::new(start.position, velocity))),
            };
            let (velocity, prediction) = match forecast.steer(subject, start.velocity, goal, progress) {
                Err(NoPlan::Refused(_)) => continue,
                outcome => outcome?,
            };
            if let Some(pass) =
                pass_in(&prediction, goal).filter(|pass| has_effect(aim, &primary, pass, &prediction))
            {
                let delta_v = velocity.distance(site.state.velocity);
                return Ok(Solution { subject: subject(velocity), delta_v, pass, prediction });
            }
        }
        let effect = if aim.side == Side::Gain { "gains" } else { "loses" };
        refuse(format!(
            "no direct path from there {effect} speed at {}; try another distance, the other side, or a later time",
            planet.name
        ))
    }

    /// The planet, and the body that it orbits.
    fn check_target(&self, aim: &Aim) -> Result<(Body<'_>, Body<'_>), NoPlan> {
        let planet = self.existing(aim.planet)?;
        let (name, sphere) = (planet.name, self.sphere_of_influence(aim.planet));
        let Some((primary, sphere)) = self.primary(aim.planet).zip(sphere).filter(|_| !planet.fixed) else {
            return refuse(format!(
                "{name} gives no swing-by; choose a body that has mass and orbits another"
            ));
        };
        if sphere <= planet.radius {
            return refuse(format!(
                "{name} is too light for its size to give a swing-by; choose a heavier planet"
            ));
        }
        if aim.distance.is_nan() || aim.distance <= planet.radius {
            let radius = significant(planet.radius, 4);
            return refuse(format!(
                "that pass would hit {name}; choose a distance above its radius of {radius}"
            ));
        }
        if aim.distance >= sphere {
            let sphere = significant(sphere, 4);
            return refuse(format!(
                "that is outside the sphere of influence of {name}; choose a distance below {sphere}"
            ));
        }
        if matches!(aim.from, Departure::Body { id, .. } | Departure::Burn { id, .. } if id == aim.planet) {
            return refuse(format!("the flight starts at {name}; choose another planet to pass"));
        }
        Ok((planet, primary))
    }

    /// The site; and for a burn, those that come before it and the state that its axes come from.
    fn site(
        &self,
        aim: &Aim,
        primary: &Body,
        progress: &Progress,
    ) -> Result<(Site, Vec<Burn>, State), NoPlan> {
        let (mut burns, mut orbit, mut then) = (Vec::new(), State::default(), self.system.clone());
        let (time, state, clearance) = match aim.from {
            Departure::Point(position) => {
                check_vector("position", position)?;
                (self.time, State::new(position, self.circular_velocity(position, 0.0)), 0.0)
            }
            Departure::Body { id, distance } => {
                let body = self.existing(id)?;
                if !(distance > body.radius && distance.is_finite()) {
                    return refuse(format!(
                        "that would start inside {}; start further from its centre",
                        body.name
                    ));
                }
                (self.time, body.state, distance)
            }
            Departure::Burn { id, at } => {
                burns.extend(self.existing(id)?.burns.iter().filter(|burn| burn.at < at));
                let coast = Forecast::new(self, (at - self.time) * 1.001, progress)?
                    .predict(&Subject::WithBurns(id, burns.clone()), progress)?;
                let Some(site) = coast.burn_site(self, at) else {
                    return refuse("the body's path does not reach that time; place the burn on it".into());
                };
                (orbit, then) = (site.1, coast.system_at(self, at));
                (at, site.0, 0.0)
            }
        };
        let own = match aim.from {
            Departure::Burn { id, .. } => self.existing(id)?.mass,
            _ => 0.0,
        };
        let host = then.primary(state.position, own).filter(|&index| then.members[index].id != primary.id);
        if host.is_some_and(|index| then.members[index].id == aim.planet) {
            let name = self.existing(aim.planet)?.name;
            return refuse(format!(
                "the flight starts within the sphere of influence of {name}; start further away"
            ));
        }
        let host = host.map(|index| (then.states[index], then.members[index].gm));
        Ok((Site { time, state, host, clearance }, burns, orbit))
    }
}

impl Forecast {
    /// The two-body arc that reaches the planet after `flight_time`, if it has the wanted effect there.
    fn guess(
        &self,
        aim: &Aim,
        primary: &Body,
        site: &Site,
        flight_time: f64,
        way: TransferWay,
    ) -> Option<Guess> {
        let (time, gm) = (site.time + flight_time, self.gm(primary.id).ok()?);
        let centre = self.paths().state_at(primary.id, site.time)?;
        let planet = self.paths().state_at(aim.planet, time)? - self.paths().state_at(primary.id, time)?;
        let pole = planet.angular_momentum().try_normalize()?;
        let mut origin = site.state.position - centre.position;
        if origin == DVec3::ZERO {
            // From the primary itself: leave from its far side, nearly along the surface.
            origin = DQuat::from_axis_angle(pole, -0.7 * PI) * planet.position.normalize() * site.clearance;
        }

        let (r1, r2, revolutions) =
            (origin.to_array(), planet.position.to_array(), RevolutionBudget::SingleOnly);
        let arc = lambert(&LambertInput { r1, r2, tof: flight_time, mu: gm, way, revolutions }).ok()?.single;
        let (leaving, arriving) = (State::new(origin, arc.v1.into()), DVec3::from(arc.v2) - planet.velocity);
        let elements = Elements::of(leaving, gm)?;
        let dips = elements.true_anomaly < 0.0 && elements.time_since_periapsis() + flight_time > 0.0;
        if dips && elements.periapsis < (1.5 * primary.radius).min(0.99 * origin.length()) {
            return None;
        }

        // Of the two sides that keep the pass near the planet's orbital plane, the one that does more.
        let approach = arriving.try_normalize()?;
        let half_turn =
            (1.0 + aim.distance * arriving.length_squared() / self.gm(aim.planet).ok()?).recip().asin();
        let sign = if aim.side == Side::Gain { 1.0 } else { -1.0 };
        let effect = |pole: DVec3| {
            let kick = DQuat::from_axis_angle(pole, 2.0 * half_turn) * approach - approach;
            sign * kick.normalize_or_zero().dot(planet.velocity.normalize_or_zero())
        };
        let upright = pole.reject_from_normalized(approach).try_normalize()?;
        let pole = if effect(upright) > effect(-upright) { upright } else { -upright };

        let start = site.leave(leaving + centre)?;
        let goal =
            Goal { planet: aim.planet, distance: aim.distance, approach, pole, time, keep_time: false };
        // A clear effect is worth some more speed at the start.
        let cost = start.velocity.distance(site.state.velocity) * (1.5 - 0.5 * effect(pole));
        (effect(pole) > LEAST_EFFECT).then_some(Guess { start, goal, cost })
    }
}

impl Site {
    /// The state to start in, so as to be on `arc` once clear of the host.
    fn leave(&self, arc: State) -> Option<State> {
        let Some((host, gm)) = self.host else {
            let is_beside_a_light_body = self.clearance > 0.0 && arc.position == self.state.position;
            let way_out = (arc.velocity - self.state.velocity).normalize_or(DVec3::X) * self.clearance;
            return Some(State::new(
                arc.position + way_out * f64::from(is_beside_a_light_body),
                arc.velocity,
            ));
        };
        let excess = arc.velocity - host.velocity;
        let (way_out, speed) = (excess.try_normalize()?, excess.length());
        let position = self.state.position + way_out * self.clearance;
        let (up, height) = ((position - host.position).try_normalize()?, position.distance(host.position));
        // The hyperbola through that point whose asymptote is `excess`.
        let bend = (0.25 + gm / (height * speed * speed * (1.0 + up.dot(way_out)))).sqrt();
        let velocity = host.velocity + (way_out * (bend + 0.5) + up * (bend - 0.5)) * speed;
        velocity.is_finite().then_some(State::new(position, velocity))
    }
}

/// Whether the pass is flown through, and changes the speed about `primary` in the wanted direction.
fn has_effect(aim: &Aim, primary: &Body, pass: &Approach, prediction: &Prediction) -> bool {
    let is_cut_off = matches!(&prediction.ending, Ending::Impact(hit) if hit.time <= pass.time);
    let centre = prediction.paths.state_at(primary.id, pass.time).unwrap_or_default();
    // A planet pulls a probe that is behind it forwards.
    let is_behind = (pass.body - pass.other).position.dot((pass.other - centre).velocity) < 0.0;
    let reported = prediction.encounters.iter().find(|encounter| {
        encounter.other.id == aim.planet
            && (encounter.before.time..encounter.after.time).contains(&pass.time)
            && encounter.closest.sun.position.distance(centre.position) < 1e-3 * pass.distance()
    });
    let gains = reported.map_or(is_behind, |encounter| encounter.speed_after() > encounter.speed_before());
    !is_cut_off && is_behind == gains && gains == (aim.side == Side::Gain)
}
