//! The timeline's own rules, on a world simple enough to work out by hand.

use std::time::Duration;

use flingbox::scene::{About, Scene};
use flingbox::sim::{Diverged, Refusal, Stepping, World};
use flingbox::timeline::{Direction, Edit, REWIND_BUDGET_BYTES, Timeline, Undo};

/// Moves by its speed in each frame, and diverges on reaching 1000.
#[derive(Clone, Debug, Default)]
struct Walker {
    time: f64,
    place: i64,
    speed: i64,
    stepping: Stepping,
    claimed_bytes: usize,
}

impl World for Walker {
    /// The new speed.
    type Command = i64;
    type Event = ();

    fn time(&self) -> f64 {
        self.time
    }

    fn stepping(&self) -> Stepping {
        self.stepping
    }

    fn set_stepping(&mut self, stepping: Stepping) {
        self.stepping = stepping;
    }

    fn apply(&mut self, speed: &i64) -> Result<(), Refusal> {
        self.speed = Some(*speed).filter(|speed| *speed >= 0).ok_or(Refusal("backward".into()))?;
        Ok(())
    }

    fn step_to(&mut self, end_time: f64, _: &mut Vec<()>) -> Result<(), Diverged> {
        (self.time, self.place) = (end_time, self.place + self.speed);
        if self.place < 1000 { Ok(()) } else { Err(Diverged { body: "Walker".into() }) }
    }

    fn snapshot_bytes(&self) -> usize {
        self.claimed_bytes
    }

    fn fingerprint(&self) -> u64 {
        self.place as u64
    }
}

fn scene(world: Walker) -> Scene<Walker> {
    Scene { about: About::default(), world }
}

fn walking() -> Timeline<Walker> {
    Timeline::new(scene(Walker { speed: 1, ..Walker::default() }))
}

pub fn play<W: World>(timeline: &mut Timeline<W>, frames: u64) {
    (0..frames).for_each(|_| timeline.step_frame(|_| ()).unwrap());
}

pub fn rewind<W: World>(timeline: &mut Timeline<W>, frame: u64) {
    timeline.seek(frame);
    timeline.advance(0.0, Duration::MAX, |_| ()).unwrap();
}

fn set_speed(timeline: &mut Timeline<Walker>, speed: i64) {
    timeline.edit(Edit::Command(speed), Undo::Step("Speed")).unwrap();
}

#[test]
fn a_second_is_sixty_frames_at_any_display_rate() {
    for rate in [24, 30, 60, 75, 144, 240] {
        let mut timeline = walking();
        (0..5 * rate).for_each(|_| timeline.advance(1.0 / f64::from(rate), Duration::MAX, |_| ()).unwrap());
        assert_eq!(timeline.world().place, 300, "at {rate} a second");
    }
}

#[test]
fn a_machine_that_cannot_keep_up_slows_time_and_says_so() {
    let mut timeline = walking();
    let dawdle = |_: flingbox::timeline::Stepped<Walker>| std::thread::sleep(Duration::from_micros(1));
    (0..100).for_each(|_| timeline.advance(4.0 / 60.0, Duration::ZERO, dawdle).unwrap());
    assert_eq!(timeline.world().place, 100);
    assert!((timeline.kept_up() - 0.25).abs() < 0.01);
}

#[test]
fn playing_on_after_a_rewind_repeats_edits_and_resets() {
    let mut timeline = walking();
    play(&mut timeline, 10);
    set_speed(&mut timeline, 5);
    play(&mut timeline, 10);
    timeline.reset();
    play(&mut timeline, 7);
    for (frame, place) in [(3, 3), (15, 35), (19, 55), (20, 0), (27, 7), (0, 0)] {
        rewind(&mut timeline, frame);
        assert_eq!(timeline.world().place, place, "at frame {frame}");
    }
    play(&mut timeline, 30);
    assert_eq!(timeline.world().place, 10);
    assert!(!timeline.is_rewound());
}

#[test]
fn an_edit_after_a_rewind_takes_a_new_course_and_undo_regains_the_old() {
    let mut timeline = walking();
    play(&mut timeline, 10);
    set_speed(&mut timeline, 5);
    play(&mut timeline, 10);
    rewind(&mut timeline, 5);
    set_speed(&mut timeline, 2);
    play(&mut timeline, 10);
    assert_eq!(timeline.world().place, 25);
    timeline.take_back(Direction::Undo);
    assert_eq!(timeline.world().place, 5);
    timeline.take_back(Direction::Undo);
    assert_eq!(timeline.world().place, 60);
}

#[test]
fn undo_takes_back_an_opened_scene_and_what_reset_leads_to() {
    let mut timeline = walking();
    play(&mut timeline, 4);
    timeline.open(scene(Walker { place: 500, ..Walker::default() }));
    timeline.take_back(Direction::Undo);
    assert_eq!(timeline.world().place, 4);
    timeline.reset();
    assert_eq!(timeline.world().place, 0);
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut timeline = walking();
    play(&mut timeline, 10);
    rewind(&mut timeline, 5);
    assert!(timeline.edit(Edit::Command(-1), Undo::Step("Speed")).is_err());
    assert_eq!((timeline.frames(), timeline.has_been_edited()), (0..=10, false));
}

#[test]
fn a_quick_run_of_like_edits_is_one_undo_step() {
    let mut timeline = walking();
    (2..6).for_each(|speed| timeline.edit(Edit::Command(speed), Undo::Merge("Speed")).unwrap());
    timeline.take_back(Direction::Undo);
    assert_eq!((timeline.world().speed, timeline.undo_label(Direction::Undo)), (1, None));
}

#[test]
fn a_world_that_diverges_pauses_at_its_last_good_state() {
    let mut timeline = walking();
    play(&mut timeline, 10);
    set_speed(&mut timeline, 400);
    assert!(timeline.advance(0.2, Duration::MAX, |_| ()).is_err());
    assert_eq!((timeline.world().place, timeline.paused, timeline.is_rewound()), (810, true, false));
}

#[test]
fn history_stays_within_its_budget_by_dropping_the_oldest() {
    let mut timeline =
        Timeline::new(scene(Walker { claimed_bytes: REWIND_BUDGET_BYTES / 10, ..Walker::default() }));
    for _ in 0..50 {
        play(&mut timeline, 1);
        timeline.reset();
        assert!(timeline.rewind_bytes() <= REWIND_BUDGET_BYTES);
    }
    assert_eq!(timeline.frames(), 42..=50);
}
