//! The threads that a tank steps on.
//!
//! Rapier blocks on the other threads of the pool that it runs in. In a shared pool a long job, such as a
//! model's import, would stall the frame, and two tanks could wait for each other for ever. So every step
//! has a pool to itself.

use std::cell::Cell;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Fewer bodies than this are not worth handing to another thread.
pub const BODIES_A_TASK: usize = 64;
/// More threads than this gain nothing.
const MOST_THREADS: usize = 8;

thread_local! {
    /// Taken out while it is in use, since a waiting rayon thread may start on another tank.
    static IDLE_POOL: Cell<Option<ThreadPool>> = const { Cell::new(None) };
}

/// Does work on so many bodies, with at most as many threads as the caller's own pool has.
pub fn run<T: Send>(bodies: usize, work: impl FnOnce() -> T + Send) -> T {
    let threads = (bodies / BODIES_A_TASK).clamp(1, rayon::current_num_threads().min(MOST_THREADS));
    let idle = IDLE_POOL.take().filter(|pool| pool.current_num_threads() == threads);
    let Some(pool) = idle.or_else(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()) else {
        return work();
    };
    let mut result = None;
    // Unlike `install`, this wait takes on no other jobs of the caller's pool, which could nest without end.
    pool.in_place_scope(|scope| {
        let (finished, wait) = std::sync::mpsc::channel::<()>();
        scope.spawn(|_| {
            result = Some(work());
            drop(finished);
        });
        _ = wait.recv();
    });
    IDLE_POOL.set(Some(pool));
    result.expect("a scope ends only after its work has")
}
