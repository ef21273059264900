//! The probes, in blocks that threads share out and snapshots share until one is stepped.

use std::sync::Arc;

use rayon::prelude::*;

use super::accurate::{Curve, Leg, Outlook};
use super::body::Label;
use super::burn::Plan;
use super::event::Log;
use super::passes::Passes;
use super::system::System;
use super::{Collision, Event, Named, State};
use crate::sim::BodyId;

const BLOCK_SIZE: usize = 128;

/// A body with no mass. It feels the massive bodies and nothing else, so it can be stepped by itself.
#[derive(Clone, Debug)]
pub struct Probe {
    pub id: BodyId,
    /// At the start of its leg, which is now if it has none under way.
    pub state: State,
    pub leg: Leg,
    pub extra: Option<Box<Extra>>,
}

/// What most probes of a large swarm don't have.
#[derive(Clone, Debug, Default)]
pub struct Extra {
    pub plan: Plan,
    pub passes: Passes,
    /// The members that its leg comes near.
    pub near: Vec<usize>,
    /// The share of the window at which its leg meets a member.
    pub impact: Option<(f64, usize)>,
}

impl Probe {
    pub fn new(id: BodyId, state: State, plan: Plan, passes: Passes) -> Self {
        let is_plain = plan.burns.is_empty() && plan.spent == 0.0 && passes.is_empty();
        let extra = (!is_plain).then(|| Box::new(Extra { plan, passes, ..Extra::default() }));
        Self { id, state, leg: Leg::default(), extra }
    }

    pub fn plan(&self) -> &Plan {
        self.extra.as_ref().map_or(Plan::NONE, |extra| &extra.plan)
    }

    /// Makes the burns whose time `is_due`, and says whether there were any. `state` must be current.
    pub fn fire_burns(&mut self, system: &System, is_due: impl Fn(f64) -> bool) -> bool {
        let Some(extra) = &mut self.extra else { return false };
        let waiting = extra.plan.burns.len();
        while extra.plan.burns.first().is_some_and(|burn| is_due(burn.at)) {
            let orbit = system.seen_from(system.primary(self.state.position, 0.0), self.state);
            self.state.velocity += extra.plan.fire(orbit);
        }
        extra.plan.burns.len() < waiting
    }
}

/// One probe with its label, lent out to be stepped.
pub struct Traveller<'a> {
    pub probe: &'a mut Probe,
    pub label: &'a Label,
}

impl Traveller<'_> {
    pub fn named(&self) -> Named {
        Named { id: self.probe.id, name: self.label.name.clone() }
    }

    pub fn collision(&self, other: Named, time: f64, own: State, others: State) -> Event {
        let (position, offset) = (own.position, own.position - others.position);
        Event::Collision(Collision { time, body: self.named(), other, position, offset })
    }
}

/// Never empty, and in the order of the probes' ids.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub probes: Vec<Probe>,
    pub labels: Arc<Vec<Label>>,
    /// One for each probe that has a leg under way; those at the end may be missing.
    pub curves: Vec<Curve>,
    pub outlook: Outlook,
}

impl Block {
    /// Removes the probes that have hit something.
    pub fn remove_all(&mut self, mut indices: Vec<usize>) {
        indices.sort_unstable();
        indices.into_iter().rev().for_each(|index| drop(self.remove(index)));
    }

    pub fn traveller(&mut self, index: usize) -> Traveller<'_> {
        Traveller { probe: &mut self.probes[index], label: &self.labels[index] }
    }

    fn remove(&mut self, index: usize) -> Probe {
        Arc::make_mut(&mut self.labels).remove(index);
        if index < self.curves.len() {
            self.curves.remove(index);
        }
        self.probes.remove(index)
    }

    pub fn ids(&self) -> std::ops::RangeInclusive<BodyId> {
        self.probes[0].id..=self.probes[self.probes.len() - 1].id
    }
}

#[derive(Clone, Debug, Default)]
pub struct Swarm {
    blocks: Vec<Arc<Block>>,
}

impl Swarm {
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = &Block> {
        self.blocks.iter().map(Arc::as_ref)
    }

    /// Each probe as its block and its index there.
    pub fn places(&self) -> impl DoubleEndedIterator<Item = (&Block, usize)> {
        self.blocks().flat_map(|block| (0..block.probes.len()).map(move |index| (block, index)))
    }

    pub fn count(&self) -> usize {
        self.blocks().map(|block| block.probes.len()).sum()
    }

    /// The block in which `id` is or belongs, and where in it.
    fn search(&self, id: BodyId) -> Option<(usize, Result<usize, usize>)> {
        let block = self.blocks.partition_point(|block| *block.ids().end() < id);
        Some((block, self.blocks.get(block)?.probes.binary_search_by_key(&id, |probe| probe.id)))
    }

    pub fn find(&self, id: BodyId) -> Option<(&Block, usize)> {
        let (block, index) = self.search(id)?;
        Some((&self.blocks[block], index.ok()?))
    }

    /// `probe` must have no leg under way.
    pub fn insert(&mut self, probe: Probe, label: Label) {
        let is_newest = self.blocks.last().is_none_or(|block| *block.ids().end() < probe.id);
        let (block, index) = match (!is_newest).then(|| self.search(probe.id)).flatten() {
            Some((block, Ok(index) | Err(index))) => (block, index),
            None => {
                if self.blocks.last().is_none_or(|block| block.probes.len() >= BLOCK_SIZE) {
                    self.blocks.push(Arc::default());
                }
                (self.blocks.len() - 1, self.blocks[self.blocks.len() - 1].probes.len())
            }
        };
        let block = Arc::make_mut(&mut self.blocks[block]);
        block.probes.insert(index, probe);
        Arc::make_mut(&mut block.labels).insert(index, label);
        if index < block.curves.len() {
            block.curves.insert(index, Curve::default());
        }
        block.outlook = Outlook::default();
    }

    pub fn remove(&mut self, id: BodyId) -> Option<Probe> {
        let (block, Ok(index)) = self.search(id)? else { return None };
        let probe = Arc::make_mut(&mut self.blocks[block]).remove(index);
        if self.blocks[block].probes.is_empty() {
            self.blocks.remove(block);
        }
        Some(probe)
    }

    /// A swarm of some of these probes, which go on exactly as they would here. `ids` must be in order.
    pub fn only(&self, ids: &[BodyId]) -> Self {
        let mut few = Block::default();
        for (block, index) in ids.iter().filter_map(|&id| self.find(id)) {
            few.probes.push(block.probes[index].clone());
            Arc::make_mut(&mut few.labels).push(block.labels[index].clone());
            few.curves.push(block.curves.get(index).copied().unwrap_or_default());
        }
        Self { blocks: (!few.probes.is_empty()).then(|| Arc::new(few)).into_iter().collect() }
    }

    /// Changes the blocks that are `wanted`, on all cores. Their logs are joined in order.
    pub fn update(
        &mut self,
        log: &mut Log,
        wanted: impl Fn(&Block) -> bool,
        change: impl Fn(&mut Block, &mut Log) + Sync,
    ) {
        let mut chosen: Vec<_> = self.blocks.iter_mut().filter(|block| wanted(block)).collect();
        if let [block] = chosen.as_mut_slice() {
            change(Arc::make_mut(block), log);
        } else if !chosen.is_empty() {
            let with_own_log = |block: &mut Arc<Block>| {
                let mut log = Log::default();
                change(Arc::make_mut(block), &mut log);
                log
            };
            let logs: Vec<Log> = chosen.into_par_iter().with_max_len(4).map(with_own_log).collect();
            logs.into_iter().for_each(|own| log.append(own));
        }
        self.blocks.retain(|block| !block.probes.is_empty());
    }

    /// Roughly the memory that a clone keeps once this one has been stepped on.
    pub fn bytes(&self) -> usize {
        let of_block = |block: &Block| {
            size_of_val(block.probes.as_slice())
                + size_of_val(block.curves.as_slice())
                + block.outlook.extras * (size_of::<Extra>() + size_of::<super::Encounter>())
        };
        self.blocks().map(of_block).sum()
    }
}
