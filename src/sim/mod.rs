//! The simulation: two worlds that change only by a command or a step. No window, clock or file.

pub mod orbit;
mod stepping;
pub mod tank;

pub use stepping::{MAX_SUBSTEPS, Method, Stepping};

/// What the timeline and the command line need from either world.
///
/// A clone is a complete snapshot: given the same commands and steps it continues bit for bit, on any
/// number of threads.
pub trait World: Clone + Send + Sync + 'static {
    /// An edit to the world.
    type Command: Clone + std::fmt::Debug + Send + Sync;
    /// Something that happened during a step.
    type Event: Send;

    /// Simulated time since the scene's start, in the scene's time unit.
    fn time(&self) -> f64;

    fn stepping(&self) -> Stepping;

    fn set_stepping(&mut self, stepping: Stepping);

    /// Carries out an edit. A refused one leaves the world as it was.
    fn apply(&mut self, command: &Self::Command) -> Result<(), Refusal>;

    /// Steps one frame that ends at `end_time`, in `stepping().substeps` equal parts.
    ///
    /// The work in one call is bounded, so [`World::time`] may stop short of `end_time`, though it always
    /// advances. After an error the world must be discarded for an earlier snapshot.
    fn step_to(&mut self, end_time: f64, events: &mut Vec<Self::Event>) -> Result<(), Diverged>;

    /// Roughly the memory that a clone holds on to, for the rewind budget.
    fn snapshot_bytes(&self) -> usize;

    /// A hash of the bits of the physical state, equal for worlds that took the same course.
    fn fingerprint(&self) -> u64;
}

/// Names a body for as long as it exists. A world never uses one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub u32);

/// Why a value or command was turned down: the cause and the remedy, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// The numbers ran away during a step.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the motion of {body} ran away; with the classic method raise the substeps, or else lower the speeds"
)]
pub struct Diverged {
    /// The name of a body whose state is no longer usable.
    pub body: String,
}
