//! What must hold in every built-in scene: rewind, undo, saving, and any display rate.

use std::time::Duration;

use flingbox::scene::{Scene, builtin};
use flingbox::timeline::{Direction, Edit, Timeline, Undo};

use crate::commands::Played;
use crate::timeline::{play, rewind};

fn every_scene<W: Played>(check: impl Fn(Timeline<W>, &str)) {
    for builtin in builtin::all().filter(|scene| scene.kind == W::KIND) {
        let mut scene = Scene::<W>::from_text(builtin.text, builtin.name).unwrap();
        scene.world.prepare();
        check(Timeline::new(scene), builtin.name);
    }
}

fn throw<W: Played>(timeline: &mut Timeline<W>) {
    timeline.edit(Edit::Command(timeline.world().usual_throw()), Undo::Step("Throw")).unwrap();
}

fn rewinding_repeats_the_run<W: Played>(mut timeline: Timeline<W>, name: &str) {
    let mut run = vec![timeline.world().fingerprint()];
    for frame in 1..=150 {
        play(&mut timeline, 1);
        if frame % 60 == 20 {
            throw(&mut timeline);
        }
        run.push(timeline.world().fingerprint());
    }
    assert_ne!(run[149], run[150], "{name}");
    for back_to in [100, 7] {
        rewind(&mut timeline, back_to as u64);
        for (frame, expected) in run.iter().enumerate().skip(back_to) {
            assert_eq!(timeline.world().fingerprint(), *expected, "{name}, frame {frame}");
            play(&mut timeline, u64::from(frame < 150));
        }
    }
}

#[test]
fn rewinding_and_playing_on_matches_the_uninterrupted_run_bit_for_bit() {
    for_both_worlds!(every_scene, rewinding_repeats_the_run);
}

fn undo_then_redo_changes_nothing<W: Played>(mut timeline: Timeline<W>, name: &str) {
    play(&mut timeline, 20);
    let before = timeline.world().fingerprint();
    throw(&mut timeline);
    play(&mut timeline, 20);
    let mut untouched = Timeline::new(timeline.scene().clone());
    timeline.take_back(Direction::Undo);
    assert_eq!(timeline.world().fingerprint(), before, "{name}");
    timeline.take_back(Direction::Redo);
    play(&mut timeline, 20);
    play(&mut untouched, 20);
    assert_eq!(timeline.world().fingerprint(), untouched.world().fingerprint(), "{name}");
}

#[test]
fn undo_then_redo_changes_nothing_then_or_later() {
    for_both_worlds!(every_scene, undo_then_redo_changes_nothing);
}

fn saving_keeps_everything<W: Played>(mut timeline: Timeline<W>, name: &str) {
    throw(&mut timeline);
    play(&mut timeline, 40);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.toml");
    timeline.scene().save(&path).unwrap();
    let (saved, opened) = (timeline.scene(), Scene::<W>::open(&path).unwrap());
    assert_eq!(opened.about, saved.about, "{name}");
    assert_eq!(
        (opened.world.time(), opened.world.stepping()),
        (saved.world.time(), saved.world.stepping()),
        "{name}"
    );
    let (before, after) = (saved.world.facts(), opened.world.facts());
    assert_eq!(before.len(), after.len(), "{name}");
    for (before, after) in before.iter().zip(&after) {
        let is_same = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-12 * a.abs().max(1.0);
        assert!(
            before.name == after.name && before.numbers.iter().zip(&after.numbers).all(is_same),
            "{name}: {before:?} {after:?}"
        );
    }
}

#[test]
fn save_then_open_keeps_every_body_and_setting() {
    for_both_worlds!(every_scene, saving_keeps_everything);
}

fn display_rate_changes_nothing<W: Played>(timeline: Timeline<W>, name: &str) {
    let ends = [30, 60, 144].map(|rate| {
        let mut timeline = Timeline::new(timeline.scene().clone());
        for draw in 1..=rate {
            timeline.advance(1.0 / f64::from(rate), Duration::MAX, |_| ()).unwrap();
            if draw == rate / 2 {
                throw(&mut timeline);
            }
        }
        (timeline.frame(), timeline.world().fingerprint())
    });
    assert_eq!(ends, [(60, ends[0].1); 3], "{name}");
}

#[test]
fn the_same_commands_give_the_same_bits_at_30_60_and_144_frames_a_second() {
    for_both_worlds!(every_scene, display_rate_changes_nothing);
}
