//! Repair gives the volume that the user meant, and says what it did.

use std::collections::HashSet;

use flingbox::geometry::{Mesh, RepairError, Repairs, area_vector, repair};
use flingbox::progress::Progress;
use glam::{DAffine3, DVec3};

use crate::assert_close;
use crate::make::*;

const BARGE: f64 = 8e6;

fn repaired(mesh: &Mesh) -> (f64, Repairs) {
    let (mesh, repairs) = repair(mesh, &Progress::default()).unwrap();
    let leak = mesh.corners().map(area_vector).sum::<DVec3>().length();
    assert!(leak < 1e-9 * mesh.area(), "the surface is not closed");
    (mesh.moments().volume, repairs)
}

#[track_caller]
fn assert_repaired(mesh: &Mesh, volume: f64, repairs: Repairs) {
    let got = repaired(mesh);
    assert_close(got.0, volume, 1e-9);
    assert_eq!(got.1, repairs);
}

#[test]
fn a_clean_mesh_needs_nothing() {
    assert_repaired(&barge(3), BARGE, Repairs::default());
}

#[test]
fn winding_is_made_outward() {
    assert_repaired(&inside_out(barge(1)), BARGE, Repairs { flipped_triangles: 12, ..Repairs::default() });
    let mut mixed = barge(4);
    mixed.triangles.iter_mut().step_by(3).for_each(|triangle| triangle.reverse());
    assert_repaired(&mixed, BARGE, Repairs { flipped_triangles: 64, ..Repairs::default() });
}

#[test]
fn small_holes_are_filled_and_counted() {
    let mut holed = barge(8);
    for triangle in [700, 400, 20] {
        holed.triangles.remove(triangle);
    }
    assert_repaired(&holed, BARGE, Repairs { holes: 3, ..Repairs::default() });
    assert_eq!(repaired(&holed).1.sentences(), ["Filled 3 holes."]);
}

#[test]
fn repeated_triangles_count_once() {
    let twice = Repairs { duplicate_triangles: 12, ..Repairs::default() };
    assert_repaired(&together([barge(1), barge(1)]), BARGE, twice.clone());
    assert_repaired(&together([barge(1), inside_out(barge(1))]), BARGE, twice);
    let mut stray = barge(2);
    stray.triangles.push(stray.triangles[5]);
    assert_repaired(&stray, BARGE, Repairs { duplicate_triangles: 1, ..Repairs::default() });
}

#[test]
fn cracks_between_separately_meshed_faces_are_closed() {
    let face = |index: usize| {
        let mesh = barge(index as u32 + 1);
        mesh.with_triangles(mesh.triangles.chunks(mesh.triangles.len() / 6).nth(index).unwrap().to_vec())
    };
    let mut cracked = together((0..6).map(face));
    let mut random = fastrand::Rng::with_seed(1);
    cracked.vertices.iter_mut().for_each(|vertex| *vertex += random_vector(&mut random) * 1e-3);
    let (volume, repairs) = repaired(&cracked);
    assert_close(volume, BARGE, 1e-4);
    assert_eq!((repairs.holes, repairs.stitched_vertices > 0), (0, true));
}

#[test]
fn a_shell_that_faces_inward_is_a_void_only_inside_another() {
    let (outer, inner) = (|| cuboid([0.0; 3], [10.0; 3]), || cuboid([1.0; 3], [9.0; 3]));
    let volume = |parts: Vec<Mesh>| repaired(&together(parts)).0;
    assert_close(volume(vec![outer(), inside_out(inner())]), 488.0, 1e-9);
    assert_close(volume(vec![inside_out(outer()), inner()]), 488.0, 1e-9);
    assert_close(volume(vec![outer(), inner()]), 1000.0, 1e-9);
    assert_close(volume(vec![outer(), inside_out(inner()), cuboid([4.0; 3], [6.0; 3])]), 496.0, 1e-9);
    assert_close(volume(vec![outer(), inside_out(cuboid([8.0; 3], [12.0; 3]))]), 1056.0, 1e-9);
    assert_close(volume(vec![outer(), inside_out(cuboid([20.0; 3], [22.0; 3]))]), 1008.0, 1e-9);
}

#[test]
fn a_sail_is_left_out_and_a_cabin_without_a_floor_is_kept() {
    let sail =
        Mesh::from_corners([[DVec3::splat(5.0), DVec3::new(5.0, 20.0, 5.0), DVec3::new(9.0, 12.0, 5.0)]]);
    let mut cabin = cuboid([2.0, 9.0, 2.0], [4.0, 12.0, 4.0]);
    cabin.triangles.drain(4..6);
    let repairs = Repairs { loose_sheets: 1, holes: 1, merged_shells: 2, ..Repairs::default() };
    assert_repaired(&together([cuboid([0.0; 3], [10.0; 3]), sail, cabin]), 1008.0, repairs);
}

#[test]
fn what_encloses_no_volume_is_refused() {
    let refusal = |mesh: &Mesh| repair(mesh, &Progress::default()).unwrap_err();
    let part = |range: std::ops::Range<usize>| barge(1).with_triangles(barge(1).triangles[range].to_vec());
    let tilt = random_turn(&mut fastrand::Rng::with_seed(2));
    assert_eq!(refusal(&Mesh::default()), RepairError::Empty);
    for sheet in
        [part(0..1), part(0..2), part(2..6), part(0..10), together([part(0..2), inside_out(part(0..2))])]
    {
        assert_eq!(refusal(&sheet), RepairError::NoVolume);
        assert_eq!(refusal(&sheet.transformed(tilt)), RepairError::NoVolume);
    }
}

#[test]
fn two_balls_overlap_by_a_lens() {
    let one = ball(1.0, 40);
    let shift = DAffine3::from_translation(DVec3::new(0.6, 0.0, 0.8));
    // Unit balls one radius apart share 5/16 of a ball.
    let expected = one.moments().volume * (2.0 - 5.0 / 16.0);
    assert_close(repaired(&together([one.transformed(shift), one])).0, expected, 5e-4);
}

/// Boxes on a grid share faces, edges and corners in every way, and their union is a count of cells.
#[test]
fn any_boxes_on_a_grid_unite_exactly() {
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut cells, mut boxes) = (HashSet::new(), Vec::new());
        for _ in 0..random.usize(2..7) {
            let min = [(); 3].map(|()| random.i32(0..4));
            let max = min.map(|low| low + random.i32(1..4));
            for x in min[0]..max[0] {
                cells.extend((min[1]..max[1]).flat_map(|y| (min[2]..max[2]).map(move |z| (x, y, z))));
            }
            boxes.push(gridded_box(min.map(f64::from), max.map(f64::from), random.u32(1..3)));
        }
        let mut mesh = together(boxes);
        if seed % 2 == 1 {
            mesh = mesh.transformed(random_turn(&mut random));
            mesh.vertices.iter_mut().for_each(|vertex| *vertex = vertex.as_vec3().as_dvec3());
        }
        let (volume, expected) = (repaired(&mesh).0, cells.len() as f64);
        assert!((volume - expected).abs() < 1e-4 * expected, "seed {seed}: {volume} for {expected}");
    }
}

#[test]
fn boxes_at_any_angles_unite_to_the_volume_that_sampling_finds() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let places: Vec<DAffine3> = (0..6)
            .map(|_| DAffine3::from_translation(random_vector(&mut random) * 0.6) * random_turn(&mut random))
            .collect();
        let mesh = together(places.iter().map(|&place| cuboid([-0.7; 3], [0.7; 3]).transformed(place)));
        let back: Vec<DAffine3> = places.iter().map(DAffine3::inverse).collect();
        let inside =
            |point: &DVec3| back.iter().any(|back| back.transform_point3(*point).abs().max_element() < 0.7);
        let hits = (0..400_000).map(|_| random_vector(&mut random) * 1.9).filter(inside).count();
        assert_close(repaired(&mesh).0, 3.8f64.powi(3) * hits as f64 / 400_000.0, 0.015);
    }
}

#[test]
fn any_mix_of_damage_leaves_the_volume() {
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut mesh =
            together([ball(1.0, 16), inside_out(ball(0.6, 12))]).transformed(random_turn(&mut random));
        let expected = mesh.moments().volume;
        random.shuffle(&mut mesh.triangles);
        mesh.triangles.truncate(mesh.triangles.len() - random.usize(0..10));
        let flipped_share = [0.0, 0.05, 0.5, 1.0][random.usize(0..4)];
        mesh.triangles
            .iter_mut()
            .filter(|_| random.f64() < flipped_share)
            .for_each(|triangle| triangle.reverse());
        mesh.triangles.extend_from_within(..random.usize(0..4));
        let volume = repaired(&mesh).0;
        assert!((volume - expected).abs() < 1e-3 * expected, "seed {seed}: {volume} for {expected}");
    }
}

#[test]
fn repair_can_be_cancelled() {
    let progress = Progress::default();
    progress.cancel();
    assert!(matches!(repair(&barge(1), &progress), Err(RepairError::Cancelled(_))));
}
