//! Seeded random play, mixed with undo, rewind, save and open.
//!
//! `FLINGBOX_MONKEY=50000` sends that many commands to each world, and `FLINGBOX_SEED` takes another course.

use fastrand::Rng;
use flingbox::scene::{Scene, builtin};
use flingbox::sim::Method;
use flingbox::sim::orbit::OrbitWorld;
use flingbox::sim::tank::TankWorld;
use flingbox::timeline::{Direction, Edit, REWIND_BUDGET_BYTES, Timeline, Undo};

use crate::commands::Played;
use crate::timeline::rewind;

const COMMANDS_PER_SCENE: u64 = 100;

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |text| text.parse().unwrap())
}

fn prepared<W: Played>(mut scene: Scene<W>) -> Scene<W> {
    scene.world.prepare();
    scene
}

fn monkey<W: Played>() {
    let first_seed = setting("FLINGBOX_SEED", 0);
    for seed in (first_seed..).take((setting("FLINGBOX_MONKEY", 1500) / COMMANDS_PER_SCENE) as usize) {
        let mut rng = Rng::with_seed(seed);
        let scenes: Vec<_> = builtin::all().filter(|scene| scene.kind == W::KIND).collect();
        let scene = scenes[seed as usize % scenes.len()];
        let mut timeline = Timeline::new(prepared(Scene::<W>::from_text(scene.text, scene.name).unwrap()));
        for _ in 0..COMMANDS_PER_SCENE {
            let deed = act(&mut timeline, &mut rng);
            let place = format!("seed {seed} in {}, after {deed}", scene.name);
            for _ in 0..rng.u8(..4) {
                // The classic loop may run away, and then the timeline pauses at its last good state.
                let outcome = timeline.step_frame(|_| ());
                assert!(
                    outcome.is_ok() || timeline.world().stepping().method() == Method::Classic,
                    "{outcome:?}: {place}"
                );
            }
            for facts in timeline.world().facts() {
                assert!(facts.numbers.iter().all(|number| number.is_finite()), "{facts:?}: {place}");
            }
            assert!(timeline.rewind_bytes() <= REWIND_BUDGET_BYTES, "{place}");
        }
    }
}

/// Does one thing, and says what.
fn act<W: Played>(timeline: &mut Timeline<W>, rng: &mut Rng) -> String {
    match rng.u8(..40) {
        0..=1 => timeline.take_back(Direction::Undo),
        2 => timeline.take_back(Direction::Redo),
        3 => rewind(timeline, rng.u64(timeline.frames())),
        4 if rng.bool() => timeline.reset(),
        4 | 5 => {
            let text = timeline.scene().to_text("saved.toml").unwrap();
            let opened =
                Scene::<W>::from_text(&text, "saved.toml").unwrap_or_else(|error| panic!("{error}\n{text}"));
            assert_eq!(opened.world.facts().len(), timeline.world().facts().len(), "{text}");
            timeline.open(prepared(opened));
        }
        6..=8 => {
            let normal = timeline.start().world.stepping().frame_time();
            let method = if rng.u8(..3) == 0 { Method::Classic } else { Method::Accurate };
            let frame_time = timeline.world().any_frame_time(normal, rng);
            let stepping = timeline
                .world()
                .stepping()
                .with(Some(method), Some(1 << rng.u8(..5)), Some(frame_time))
                .unwrap();
            timeline.edit(Edit::Stepping(stepping), Undo::Step("Stepping")).unwrap();
            return format!("{stepping:?}");
        }
        _ => {
            let (command, before) = (timeline.world().any_command(rng), timeline.world().fingerprint());
            let deed: String = format!("{command:?}").chars().take(600).collect();
            if timeline.edit(Edit::Command(command), Undo::Step("Edit")).is_err() {
                assert_eq!(timeline.world().fingerprint(), before, "refusing {deed}");
            }
            return deed;
        }
    }
    "a move along the timeline".into()
}

#[test]
fn nothing_done_to_the_orbits_breaks_them() {
    monkey::<OrbitWorld>();
}

#[test]
fn nothing_done_to_the_tank_breaks_it() {
    monkey::<TankWorld>();
}
