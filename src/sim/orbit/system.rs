//! The massive bodies at one instant: who pulls, who orbits whom, and what happens when they touch.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use super::body::Label;
use super::burn::Plan;
use super::lanes::SOFTEST;
use super::passes::is_lifting_off;
use super::{Collision, Event, Named, State};
use crate::sim::BodyId;

/// How many times heavier a body must be for a pass near it to be an encounter.
const MUCH_HEAVIER: f64 = 10.0;

/// From this many times their separation, two bodies of like mass are orbited as one.
const OUTSIDE_A_PAIR: f64 = 1.8;

/// A body that has mass or is fixed.
#[derive(Clone, Debug)]
pub struct Member {
    pub id: BodyId,
    pub label: Label,
    pub plan: Plan,
    pub mass: f64,
    pub gm: f64,
    /// `mass` to the power 2/5, which spheres of influence scale with.
    influence: f64,
}

impl Member {
    pub fn new(id: BodyId, label: Label, plan: Plan, mass: f64, gravity_constant: f64) -> Self {
        Self { id, label, plan, mass, gm: gravity_constant * mass, influence: mass.powf(0.4) }
    }

    pub fn named(&self) -> Named {
        Named { id: self.id, name: self.label.name.clone() }
    }
}

/// Two members, by index.
pub type Pair = (usize, usize);

#[derive(Clone, Debug, Default)]
pub struct System {
    pub gravity_constant: f64,
    pub time: f64,
    /// In the order of their ids.
    pub members: Arc<Vec<Member>>,
    pub states: Vec<State>,
    /// The heaviest member, if any has mass.
    pub sun: Option<usize>,
    /// Members that have met and are still to be merged.
    pub touching: Vec<Pair>,
}

impl System {
    pub fn index_of(&self, id: BodyId) -> Option<usize> {
        self.members.binary_search_by_key(&id, |member| member.id).ok()
    }

    pub fn insert(&mut self, member: Member, state: State) {
        let index = self.members.partition_point(|other| other.id < member.id);
        let sun = self.sun.map(|sun| (sun + usize::from(sun >= index), self.members[sun].mass));
        let outweighs = |(sun, mass)| member.mass > mass || (member.mass == mass && index < sun);
        self.sun = if sun.map_or(member.mass > 0.0, outweighs) { Some(index) } else { sun.map(|sun| sun.0) };
        Arc::make_mut(&mut self.members).insert(index, member);
        self.states.insert(index, state);
    }

    /// Removes the members for whose index `is_gone` holds.
    pub fn remove(&mut self, is_gone: impl Fn(usize) -> bool) {
        let kept = (0..self.members.len()).filter(|&index| !is_gone(index));
        let (members, states) = kept.map(|index| (self.members[index].clone(), self.states[index])).unzip();
        (self.members, self.states) = (Arc::new(members), states);
        let heaviest = self.members.iter().enumerate().rev().max_by(|a, b| a.1.mass.total_cmp(&b.1.mass));
        self.sun = heaviest.filter(|(_, member)| member.mass > 0.0).map(|(index, _)| index);
    }

    pub fn acceleration_at(&self, position: DVec3) -> DVec3 {
        let pull = |(member, state): (&Member, &State)| {
            let offset = state.position - position;
            let squared = offset.length_squared() + SOFTEST * SOFTEST;
            offset * (member.gm / (squared * squared.sqrt()))
        };
        self.members.iter().zip(&self.states).map(pull).sum()
    }

    /// Per unit of mass, in the field of the first `count` members.
    pub fn potential_at(&self, position: DVec3, count: usize) -> f64 {
        let depth =
            |(member, state): (&Member, &State)| member.gm / state.position.distance(position).max(SOFTEST);
        -self.members[..count].iter().zip(&self.states).map(depth).sum::<f64>()
    }

    /// The kinetic and the potential energy.
    pub fn energies(&self) -> (f64, f64) {
        let of_member = |index: usize| {
            let (mass, State { position, velocity }) = (self.members[index].mass, self.states[index]);
            (0.5 * mass * velocity.length_squared(), mass * self.potential_at(position, index))
        };
        // Collected first, so that the order of the sum is the same on any number of threads.
        let each: Vec<_> = (0..self.members.len()).into_par_iter().with_min_len(128).map(of_member).collect();
        each.into_iter().fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1))
    }

    /// The radius of a member's sphere of influence over its distance from the sun; 0 for the sun.
    pub fn sphere_ratio(&self, index: usize) -> f64 {
        let sun = self.sun.filter(|&sun| sun != index);
        sun.map_or(0.0, |sun| self.members[index].influence / self.members[sun].influence)
    }

    pub fn sphere(&self, index: usize) -> f64 {
        let distance = |sun: usize| self.states[index].position.distance(self.states[sun].position);
        self.sphere_ratio(index) * self.sun.map_or(0.0, distance)
    }

    /// Whether a body of this mass has encounters with a member.
    pub fn can_be_passed(&self, index: usize, mass: f64) -> bool {
        let own = self.members[index].mass;
        own > 0.0 && own >= MUCH_HEAVIER * mass && self.sun != Some(index)
    }

    /// The member that a body orbits: from the sun down, the heaviest whose sphere of influence holds it.
    pub fn primary(&self, position: DVec3, mass: f64) -> Option<usize> {
        let mut primary = self.sun?;
        loop {
            let (parent, centre) = (&self.members[primary], self.states[primary].position);
            let holds = |&index: &usize| {
                let (member, at) = (&self.members[index], self.states[index].position);
                mass < member.mass
                    && member.mass < parent.mass
                    && position.distance(at) * parent.influence < at.distance(centre) * member.influence
            };
            let by_mass = |&a: &usize, &b: &usize| self.members[a].mass.total_cmp(&self.members[b].mass);
            match (0..self.members.len()).filter(holds).max_by(by_mass) {
                Some(inner) => primary = inner,
                None => return Some(primary),
            }
        }
    }

    pub fn primary_of(&self, index: usize) -> Option<usize> {
        self.primary(self.states[index].position, self.members[index].mass).filter(|&found| found != index)
    }

    /// What a body at `position` goes round, if `primary` is the one that it orbits: the state and the mass.
    /// From well outside a double star, that is the centre of mass of both.
    pub fn focus(&self, primary: usize, position: DVec3) -> (State, f64) {
        let (centre, own) = (self.states[primary], self.members[primary].mass);
        let reach = position.distance(centre.position) / OUTSIDE_A_PAIR;
        let is_companion = |(member, state): &(&Member, &State)| {
            member.mass * MUCH_HEAVIER > own && state.position.distance(centre.position) <= reach
        };
        let (moment, mass) =
            self.members.iter().zip(&self.states).filter(is_companion).fold(
                (State::default(), 0.0),
                |(moment, mass), (member, state)| {
                    (moment + (*state - centre) * member.mass, mass + member.mass)
                },
            );
        (centre + State::new(moment.position / mass, moment.velocity / mass), mass)
    }

    /// A state as seen from `primary`; with none, as it is.
    pub fn seen_from(&self, primary: Option<usize>, state: State) -> State {
        primary.map_or(state, |primary| state - self.states[primary])
    }

    /// The earliest burn of any member.
    pub fn next_burn_time(&self) -> f64 {
        self.members.iter().map(|member| member.plan.next_time()).fold(f64::INFINITY, f64::min)
    }

    pub fn fire_due_burns(&mut self) {
        for index in 0..self.members.len() {
            while self.members[index].plan.next_time() <= self.time {
                let orbit = self.seen_from(self.primary_of(index), self.states[index]);
                self.states[index].velocity += Arc::make_mut(&mut self.members)[index].plan.fire(orbit);
            }
        }
    }

    /// The pairs of members whose balls overlap, if each has the radius `reach`.
    pub fn overlaps(&self, reach: impl Fn(usize) -> f64) -> impl Iterator<Item = Pair> {
        let mut balls: Vec<_> = self
            .states
            .iter()
            .enumerate()
            .map(|(index, state)| (index, state.position, reach(index)))
            .collect();
        balls.sort_by(|a, b| (a.1.x - a.2).total_cmp(&(b.1.x - b.2)));
        let balls = std::rc::Rc::<[_]>::from(balls);
        (0..balls.len()).flat_map(move |first| {
            let (index, centre, radius) = balls[first];
            let later = balls.clone();
            (first + 1..balls.len())
                .map(move |second| later[second])
                .take_while(move |other| other.1.x - other.2 <= centre.x + radius)
                .filter(move |other| radius + other.2 > 0.0 && centre.distance(other.1) <= radius + other.2)
                .map(move |other| (index, other.0))
        })
    }

    /// Of these pairs that touch, each lighter member with the heaviest that it touches; the heaviest first.
    pub fn mergers(&self, pairs: impl Iterator<Item = Pair>) -> Vec<Pair> {
        let rank =
            |&a: &usize, &b: &usize| self.members[a].mass.total_cmp(&self.members[b].mass).then(b.cmp(&a));
        let mut partners = BTreeMap::new();
        for (a, b) in pairs {
            let [lighter, heavier] = if rank(&a, &b).is_lt() { [a, b] } else { [b, a] };
            let partner = partners.entry(lighter).or_insert(heavier);
            *partner = std::cmp::max_by(*partner, heavier, rank);
        }
        let mut pairs: Vec<Pair> = partners.into_iter().collect();
        pairs.sort_by(|a, b| rank(&b.1, &a.1));
        pairs
    }

    /// Adds the members that overlap to those that are touching.
    pub fn find_touching(&mut self) {
        let radius = |index: usize| self.members[index].label.radius;
        let stays = |&(a, b): &Pair| !is_lifting_off(self.states[a] - self.states[b], radius(a) + radius(b));
        let found = self.mergers(self.overlaps(radius).filter(stays));
        self.touching.extend(found);
    }

    /// Merges the members that are touching, and any that the merged ones then overlap.
    pub fn merge_touching(&mut self, events: &mut Vec<Event>) {
        while !self.touching.is_empty() {
            let mut gone = vec![false; self.members.len()];
            let touching = std::mem::take(&mut self.touching);
            for (lighter, heavier) in self.mergers(touching.into_iter()) {
                if !gone[heavier] {
                    events.push(Event::Collision(self.absorb(heavier, lighter)));
                    gone[lighter] = true;
                }
            }
            self.remove(|index| gone[index]);
            self.find_touching();
        }
    }

    /// Keeps mass, momentum, the centre of mass and volume, unless the heavier is fixed.
    fn absorb(&mut self, heavier: usize, lighter: usize) -> Collision {
        let (mut kept, lost) = (self.members[heavier].clone(), &self.members[lighter]);
        let (mass, relative) = (kept.mass + lost.mass, self.states[lighter] - self.states[heavier]);
        let collision = Collision {
            time: self.time,
            body: lost.named(),
            other: kept.named(),
            position: self.states[lighter].position,
            offset: relative.position,
        };
        if !kept.label.fixed {
            self.states[heavier] = self.states[heavier] + relative * (lost.mass / mass);
        }
        kept.label.radius = (kept.label.radius.powi(3) + lost.label.radius.powi(3)).cbrt();
        Arc::make_mut(&mut self.members)[heavier] =
            Member::new(kept.id, kept.label, kept.plan, mass, self.gravity_constant);
        collision
    }
}
