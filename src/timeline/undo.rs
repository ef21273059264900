//! The undo and redo stacks: whole snapshots, so that any edit can be taken back.

use std::collections::VecDeque;

use super::Snapshot;
use crate::sim::World;

/// The most memory that one world's undo steps take; the oldest go first. One is always kept.
pub const UNDO_BUDGET_BYTES: usize = 96 << 20;
const MAX_STEPS: usize = 500;

/// How an edit enters the undo history. The text names it in the Edit menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undo {
    /// A step of its own.
    Step(&'static str),
    /// One step for a quick run of edits with the same name, such as a slider's.
    Merge(&'static str),
    /// No step: it continues the last one, as moving a grip does, or is not worth one.
    Skip,
}

/// What undo or redo brings back.
pub struct Checkpoint<W> {
    pub label: &'static str,
    pub snapshot: Snapshot<W>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

pub struct UndoStacks<W> {
    undo: VecDeque<Checkpoint<W>>,
    redo: VecDeque<Checkpoint<W>>,
}

impl<W: World> UndoStacks<W> {
    pub fn new() -> Self {
        Self { undo: VecDeque::new(), redo: VecDeque::new() }
    }

    pub fn label(&self, direction: Direction) -> Option<&'static str> {
        let stack = if direction == Direction::Undo { &self.undo } else { &self.redo };
        stack.back().map(|checkpoint| checkpoint.label)
    }

    /// Records the state before a new edit.
    pub fn push(&mut self, before: Checkpoint<W>) {
        self.redo.clear();
        self.undo.push_back(before);
        let bytes_of = |checkpoint: &Checkpoint<W>| checkpoint.snapshot.scene.world.snapshot_bytes();
        let mut bytes: usize = self.undo.iter().map(bytes_of).sum();
        while self.undo.len() > MAX_STEPS || (self.undo.len() > 1 && bytes > UNDO_BUDGET_BYTES) {
            bytes -= self.undo.pop_front().as_ref().map_or(0, bytes_of);
        }
    }

    /// Trades the present for the next checkpoint in `direction`.
    pub fn exchange(&mut self, direction: Direction, present: Checkpoint<W>) -> Option<Checkpoint<W>> {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo),
            Direction::Redo => (&mut self.redo, &mut self.undo),
        };
        let checkpoint = from.pop_back()?;
        to.push_back(present);
        Some(checkpoint)
    }
}
