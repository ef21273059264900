//! Finds impacts, closest approaches and encounters inside a step, for either method.
//!
//! A step is given as a function of some parameter that grows with time.

use std::ops::Range;

use super::system::System;
use super::{Body, Elements, Encounter, Event, Moment, Named, State};
use crate::sim::BodyId;

/// A step turns a body by well under half an orbit, so each of this many parts has one closest approach
/// at most.
const PARTS: usize = 2;
/// A height within this share of the radius is rounding.
const ON_THE_SURFACE: f64 = 1e-9;

/// Where `f` changes sign in `range`: the first point past the change, to within rounding.
pub fn crossing(range: Range<f64>, f: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (range.start, range.end);
    let (mut at_low, mut at_high) = (f(low), f(high));
    let (starts_negative, precision) = (at_low < 0.0, (high - low) * 1e-12);
    let mut moved_low = None;
    // The Illinois method: false position, halving the value at an end that stays put.
    for _ in 0..60 {
        let guess = low + (high - low) * at_low / (at_low - at_high);
        if high - low <= precision || !(low < guess && guess < high) {
            return if guess <= low { low } else { high };
        }
        let value = f(guess);
        let is_low = (value < 0.0) == starts_negative;
        let damping = if moved_low == Some(is_low) { 0.5 } else { 1.0 };
        if is_low {
            (low, at_low, at_high) = (guess, value, at_high * damping);
        } else {
            (high, at_high, at_low) = (guess, value, at_low * damping);
        }
        moved_low = Some(is_low);
    }
    high
}

/// Walks a step in legs that each end at a closest approach or have none. `visit` gets a leg and the
/// value at its end, and stops the walk by giving an answer.
fn walk<T: Copy, Answer>(
    range: Range<f64>,
    first: T,
    at: impl Fn(f64) -> T,
    relative: impl Fn(&T) -> State,
    mut visit: impl FnMut(Range<f64>, T) -> Option<Answer>,
) -> Option<Answer> {
    let (mut from, mut last) = (range.start, first);
    (1..=PARTS).find_map(|part| {
        let to = range.end - (range.end - range.start) * (PARTS - part) as f64 / PARTS as f64;
        let next = at(to);
        if relative(&last).recession() < 0.0 && relative(&next).recession() > 0.0 {
            let closest = crossing(from..to, |point| relative(&at(point)).recession());
            if let Some(answer) = visit(from..closest, at(closest)) {
                return Some(answer);
            }
            from = closest;
        }
        let leg = from..to;
        (from, last) = (to, next);
        visit(leg, next)
    })
}

/// Whether a body is leaving the very surface of another, as a cannonball does.
pub fn is_lifting_off(relative: State, reach: f64) -> bool {
    (relative.position.length() - reach).abs() <= ON_THE_SURFACE * reach && relative.recession() > 0.0
}

/// The first point at which two bodies are within `reach` of each other. A reach of 0 is never met.
pub fn first_touch(mut range: Range<f64>, reach: f64, relative: impl Fn(f64) -> State) -> Option<f64> {
    let gap = |state: State| state.position.length() - reach;
    let mut first = (reach > 0.0).then(|| relative(range.start))?;
    if is_lifting_off(first, reach) {
        // The search starts where it is clear of the surface, or it would take the launch for the landing.
        let mut points =
            (0..50).rev().map(|halvings| range.start + (range.end - range.start) * 0.5_f64.powi(halvings));
        range.start =
            points.find(|&point| gap(relative(point)) > 10.0 * ON_THE_SURFACE * reach).unwrap_or(range.start);
        first = relative(range.start);
    }
    if gap(first) <= 0.0 {
        return Some(range.start);
    }
    let touch = |leg, end| (gap(end) <= 0.0).then(|| crossing(leg, |point| gap(relative(point))));
    walk(range, first, &relative, |state| *state, touch)
}

/// An encounter that is under way.
#[derive(Clone, Debug)]
struct Pass {
    other: BodyId,
    before: Moment,
    closest: Moment,
}

impl Pass {
    fn ended(&self, body: Named, other: Named, after: Moment) -> Encounter {
        Encounter { body, other, before: self.before, closest: self.closest, after }
    }
}

/// The encounters that one body is in the middle of.
#[derive(Clone, Debug, Default)]
pub struct Passes(Vec<Pass>);

impl Passes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Follows a body through one step near the member `other`, and reports an encounter that ends.
    pub fn follow(
        &mut self,
        body: impl Fn() -> Named,
        (system, other): (&System, usize),
        range: Range<f64>,
        at: impl Fn(f64) -> Moment,
        events: &mut Vec<Event>,
    ) {
        let (member, ratio) = (&system.members[other], system.sphere_ratio(other));
        let outside = |now: &Moment| now.distance() - ratio * now.other.position.distance(now.sun.position);
        let begin = |before| Pass { other: member.id, before, closest: before };
        let first = at(range.start);
        let mut pass = match self.0.iter().position(|pass| pass.other == member.id) {
            Some(index) => Some(self.0.remove(index)),
            None => (outside(&first) < 0.0).then(|| begin(first)),
        };
        walk(range, first, &at, Moment::relative, |leg, end| {
            let edge = || at(crossing(leg.clone(), |point| outside(&at(point))));
            if outside(&end) < 0.0 {
                let pass = pass.get_or_insert_with(|| begin(edge()));
                if end.distance() < pass.closest.distance() {
                    pass.closest = end;
                }
            } else if let Some(pass) = pass.take() {
                events.push(Event::Encounter(Box::new(pass.ended(body(), member.named(), edge()))));
            }
            None::<()>
        });
        self.0.reserve_exact(usize::from(pass.is_some()));
        self.0.extend(pass);
    }

    /// Forgets those that an edit or a merge has made void.
    pub fn prune(&mut self, system: &System, state: State, mass: f64) {
        self.0.retain(|pass| {
            system.index_of(pass.other).is_some_and(|other| {
                system.can_be_passed(other, mass)
                    && state.position.distance(system.states[other].position) < system.sphere(other)
            })
        });
    }

    /// Each as an encounter that ends now. A moon that has been in orbit throughout has none, and
    /// nor has a probe once it has been round.
    pub fn so_far<'a>(&'a self, body: Body<'a>, system: &'a System) -> impl Iterator<Item = Encounter> + 'a {
        self.0.iter().filter_map(move |pass| {
            let (other, sun) = (system.index_of(pass.other)?, system.states[system.sun?]);
            let now = Moment { time: system.time, body: body.state, other: system.states[other], sun };
            let gm = system.members[other].gm + system.gravity_constant * body.mass;
            let period = Elements::of(pass.before.relative(), gm).and_then(|orbit| orbit.period());
            let has_been_round = period.is_some_and(|period| now.time - pass.before.time > period);
            let is_moon = (body.mass > 0.0 || has_been_round)
                && [pass.before, now].iter().all(|one| one.relative().orbital_energy(gm) < 0.0)
                && pass.before.distance()
                    < 0.999
                        * system.sphere_ratio(other)
                        * pass.before.other.position.distance(pass.before.sun.position);
            let named = Named { id: body.id, name: body.name.into() };
            (!is_moon).then(|| pass.ended(named, system.members[other].named(), now))
        })
    }
}
