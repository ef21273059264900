//! The float report against the textbook.

use flingbox::geometry::{FloatReport, Loading, Mesh, Model, Verdict};
use flingbox::progress::Progress;
use glam::{DAffine3, DVec3};

use crate::assert_close;
use crate::make::*;

fn report_with(model: &Model, loading: Loading) -> FloatReport {
    FloatReport::new(model, &loading, &Progress::default()).unwrap()
}

fn report(mesh: &Mesh, density: f64) -> FloatReport {
    let model = model(mesh);
    report_with(&model, Loading::of_density(&model, density, 1000.0))
}

fn block(length: f64, height: f64, beam: f64) -> Mesh {
    cuboid([0.0; 3], [length, height, beam])
}

#[test]
fn any_barge_follows_the_wall_sided_formulas_however_it_points() {
    let mut random = fastrand::Rng::with_seed(1);
    for yaw in [0.0, 90.0, 30.0, 45.0, -70.0f64].repeat(4) {
        let (beam, share) = (0.05 + 20.0 * random.f64(), 0.4 + 0.2 * random.f64());
        let (height, length) = (0.5 * beam, (2.0 + 3.0 * random.f64()) * beam);
        let mesh = block(length, height, beam).transformed(DAffine3::from_rotation_y(yaw.to_radians()));
        let report = report(&mesh, 1000.0 * share);
        let draft = share * height;
        let radius = beam * beam / (12.0 * draft);
        let stiffness = draft / 2.0 + radius - height / 2.0;
        assert_eq!(report.headline(), "It floats upright.");
        assert_close(report.draft, draft, 1e-8);
        assert_close(report.freeboard, height - draft, 1e-8);
        assert_close(report.metacentric_height, stiffness, 1e-8);
        assert_close(report.spare_load, 1000.0 * length * beam * (height - draft), 1e-8);
        assert_eq!((report.flooding_angle, report.ballast, report.righting_lever.len()), (None, None, 37));
        for &[degrees, lever] in &report.righting_lever[1..=4] {
            let heel = degrees.to_radians();
            assert_close(lever, heel.sin() * (stiffness + radius * heel.tan().powi(2) / 2.0), 1e-7);
        }
    }
}

#[test]
fn weight_toward_one_end_trims_a_barge_and_to_one_side_lists_it() {
    let barge = model(&block(0.4, 0.1, 0.2));
    let with_centre = |centre_of_mass| {
        report_with(&barge, Loading { centre_of_mass, ..Loading::of_density(&barge, 500.0, 1000.0) })
    };
    let trimmed = with_centre(DVec3::X * 0.02);
    assert_close(trimmed.rest_tilt, 4.713_341_016, 1e-5);
    assert_close(trimmed.draft, 0.066_265_028, 1e-6);
    assert_eq!(trimmed.verdict, Verdict::FloatsUpright);
    // The wall-sided lever at 10 degrees is 7.4153 mm.
    let offset = 0.007_415_305 / 10f64.to_radians().cos();
    for side in [1.0, -1.0] {
        let listing = with_centre(DVec3::Z * side * offset);
        assert_close(listing.rest_tilt, 10.0, 1e-4);
        assert_close(listing.righting_lever[0][1], -offset, 1e-6);
    }
}

#[test]
fn a_pole_falls_over_and_a_square_log_lies_on_its_edge() {
    let pole = report(&block(0.05, 0.4, 0.05), 500.0);
    assert_eq!(pole.headline(), "It floats, but rolls over to 90°.");
    assert_close(pole.draft, 0.2, 1e-8);
    let log = report(&block(1.0, 0.1, 0.1), 500.0);
    assert_eq!(log.verdict, Verdict::RollsOver);
    assert_close(log.rest_tilt, 45.0, 1e-3);
}

#[test]
fn a_sunken_model_has_a_report_too() {
    let sunk = report(&block(0.4, 0.1, 0.2), 2700.0);
    assert_eq!((sunk.verdict, sunk.floats(), sunk.spare_load), (Verdict::Sinks, false, 0.0));
    assert_close(sunk.displacement, 0.008, 1e-12);
    assert!(sunk.righting_lever.iter().all(|[_, lever]| lever.abs() < 1e-12));
    assert_eq!(report(&block(0.4, 0.1, 0.2), 1000.0).verdict, Verdict::Hovers);
}

#[test]
fn a_steel_hull_floats_on_its_air_until_the_rim_dips() {
    let hull = open_box([0.6, 0.2, 0.4], 0.002);
    let steel = report(&hull, 7850.0);
    assert_eq!(steel.verdict, Verdict::FloatsUpright);
    assert_close(steel.draft, 0.041_501_38, 1e-6);
    assert_close(steel.freeboard, 0.2 - 0.041_501_38, 1e-6);
    assert_close(steel.spare_load, 48.0 - steel.mass, 1e-6);
    // The wet section is a triangle on the bilge, whose waterline passes through the rim's inner edge.
    let heel = steel.flooding_angle.unwrap().to_radians();
    assert_close((0.2 + 0.002 * heel.tan()).powi(2) / (2.0 * heel.tan()), 0.4 * 0.041_501_38, 2e-3);
    assert_eq!(report(&hull, 40_000.0).verdict, Verdict::Sinks);
}

#[test]
fn a_top_heavy_hull_floods_and_sinks() {
    let hull = model(&open_box([0.6, 0.2, 0.2], 0.002));
    let loading = Loading { centre_of_mass: DVec3::Y * 0.05, ..Loading::of_density(&hull, 7850.0, 1000.0) };
    let report = report_with(&hull, loading);
    assert_eq!((report.verdict, report.floats()), (Verdict::FloodsAndSinks, false));
}

#[test]
fn the_ballast_that_is_advised_rights_it_and_much_less_does_not() {
    for (mesh, density) in [(block(0.05, 0.4, 0.05), 300.0), (block(0.5, 0.1, 0.1), 500.0)] {
        let model = model(&mesh);
        let loading = Loading::of_density(&model, density, 1000.0);
        let mut ballast = report_with(&model, loading.clone()).ballast.unwrap();
        assert_close(ballast.at.y, -model.size().y / 2.0, 1e-9);
        let righted = report_with(&model, loading.with(ballast));
        assert_eq!(righted.headline(), "It floats upright.");
        assert_close(righted.mass, loading.mass + ballast.mass, 1e-12);
        ballast.mass *= 0.6;
        assert_eq!(report_with(&model, loading.with(ballast)).verdict, Verdict::RollsOver);
    }
}

#[test]
fn ballast_is_placed_to_level_a_model_that_leans() {
    // The wall-sided lever at 20 degrees, over its cosine, is 16.773 mm.
    let barge = model(&block(0.4, 0.1, 0.2));
    let loading =
        Loading { centre_of_mass: DVec3::Z * 0.016_773, ..Loading::of_density(&barge, 500.0, 1000.0) };
    let leaning = report_with(&barge, loading.clone());
    assert_eq!(leaning.headline(), "It floats, but leans by 20°.");
    let ballast = leaning.ballast.unwrap();
    assert!(ballast.at.z < 0.0 && report_with(&barge, loading.with(ballast)).rest_tilt < 10.0);
}

#[test]
fn a_scaled_report_is_that_of_a_scaled_model() {
    let (small, large) =
        (report(&block(0.5, 0.1, 0.1), 400.0).scaled(3.0), report(&block(1.5, 0.3, 0.3), 400.0));
    let figures = |r: &FloatReport| {
        [
            r.mass,
            r.displacement,
            r.draft,
            r.freeboard,
            r.metacentric_height,
            r.spare_load,
            r.righting_lever[3][1],
            r.ballast.unwrap().mass,
        ]
    };
    figures(&small)
        .into_iter()
        .zip(figures(&large))
        .for_each(|(got, expected)| assert_close(got, expected, 1e-6));
}

#[test]
fn whatever_floats_displaces_its_weight() {
    for seed in 0..30 {
        let mut random = fastrand::Rng::with_seed(seed);
        let stretch = DAffine3::from_scale(random_vector(&mut random).abs() + 0.1);
        let shape = [bowl(1.0, 0.9, 5), ball(1.0, 6), open_box([1.0; 3], 0.05)][seed as usize % 3].clone();
        let report =
            report(&shape.transformed(random_turn(&mut random) * stretch), 10f64.powf(3.0 * random.f64()));
        assert!(report.floats(), "seed {seed}");
        assert_close(report.displacement * 1000.0, report.mass, 1e-8);
        assert!(report.righting_lever.iter().all(|[_, lever]| lever.abs() < 2.0), "seed {seed}");
    }
}
