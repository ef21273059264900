//! The threads that a tank steps on.
//!
//! Rapier blocks on the other threads of the pool that it runs in. In a shared pool a long job, such as a
//! model's import, would stall the frame, and two tanks could wait for each other for ever. So every step
//! has a pool to itself.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder, Yield};

/// Fewer bodies than this are not worth handing to another thread.
pub const BODIES_A_THREAD: usize = 64;
const BODIES_A_TASK: usize = 16;
/// More threads than this gain nothing.
const MOST_THREADS: usize = 8;
/// A helping thread that finds no job this many times in a row, for about a millisecond, goes to sleep.
const PATIENCE: u32 = 2000;

thread_local! {
    /// Taken out while it is in use, since a waiting rayon thread may start on another tank.
    static IDLE_POOL: Cell<Option<ThreadPool>> = const { Cell::new(None) };
}

/// Does work on so many bodies, with at most as many threads as the caller's own pool has.
pub fn run<T: Send>(bodies: usize, work: impl FnOnce() -> T + Send) -> T {
    let threads = (bodies / BODIES_A_THREAD).clamp(1, rayon::current_num_threads().min(MOST_THREADS));
    let idle = IDLE_POOL.take().filter(|pool| pool.current_num_threads() == threads);
    let Some(pool) = idle.or_else(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()) else {
        return work();
    };
    let (mut result, done) = (None, AtomicBool::new(false));
    // Unlike `install`, this wait takes on no other jobs of the caller's pool, which could nest without end.
    pool.in_place_scope(|scope| {
        let (finished, wait) = std::sync::mpsc::channel::<()>();
        scope.spawn(|scope| {
            let (leader, done) = (rayon::current_thread_index(), &done);
            if threads > 1 {
                scope.spawn_broadcast(move |_, thread| {
                    if Some(thread.index()) != leader {
                        help_until(done);
                    }
                });
            }
            result = Some(work());
            done.store(true, Relaxed);
            drop(finished);
        });
        _ = wait.recv();
    });
    IDLE_POOL.set(Some(pool));
    result.expect("a scope ends only after its work has")
}

/// Cuts work on bodies into tasks so small that the threads finish together.
pub fn in_tasks<I: IndexedParallelIterator>(bodies: I) -> impl IndexedParallelIterator<Item = I::Item> {
    bodies.with_min_len(BODIES_A_TASK).with_max_len(2 * BODIES_A_TASK)
}

/// A substep has a dozen short parallel stages, and waking a thread for each costs as much as it gains.
fn help_until(done: &AtomicBool) {
    let mut idle = 0;
    while idle < PATIENCE && !done.load(Relaxed) {
        if rayon::yield_now() == Some(Yield::Executed) {
            idle = 0;
        } else {
            idle += 1;
            std::thread::yield_now();
        }
    }
}
