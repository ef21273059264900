//! Seeded mutation fuzzing: whatever the input, the answer is a result with finite numbers or a message.
//!
//! `FLINGBOX_FUZZ_ROUNDS` makes the run longer.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use flingbox::geometry::{FloatReport, Loading, Mesh, ModelSource};
use flingbox::progress::Progress;

use crate::make::*;

const TOKENS: [&str; 22] = [
    "nan",
    "inf",
    "-",
    "1e308",
    "1e-320",
    "0",
    "-0",
    "4294967295",
    "99999999999999999999",
    "\n",
    "\r",
    ",",
    ";",
    "\t",
    "\"",
    "=",
    ".",
    "<",
    "/",
    "\u{feff}",
    "é",
    "$$EOE",
];

/// Runs seeded rounds, and names the seed of one that fails.
pub fn rounds(mut round: impl FnMut(&mut Rng)) {
    let count = std::env::var("FLINGBOX_FUZZ_ROUNDS").map_or(1000, |count| count.parse().unwrap());
    for seed in 0..count {
        let outcome = catch_unwind(AssertUnwindSafe(|| round(&mut Rng::with_seed(seed))));
        assert!(outcome.is_ok(), "seed {seed} failed");
    }
}

pub fn mutated(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        let start = random.usize(0..=bytes.len());
        let end = bytes.len().min(start + [1, 3, 50, 400][random.usize(0..4)]);
        let (range, new) = match random.u8(0..6) {
            0 => (start..end, Vec::new()),
            1 => (end..end, bytes[start..end].to_vec()),
            2 => (start..end.min(start + 1), vec![random.u8(..)]),
            3 => (start..end.min(start + 1), vec![random.u8(b'0'..=b'9')]),
            4 => (start..start, random.choice(TOKENS).unwrap().into()),
            _ => (start..end.min(start + 8), random.choice(TOKENS).unwrap().into()),
        };
        bytes.splice(range, new);
    }
    bytes
}

/// Takes a file as far as it goes: to a report and contact pieces, if it holds a model.
fn exercise(name: &str, bytes: &[u8], random: &mut Rng) {
    let progress = Progress::default();
    let choices = ModelSource { infill: (random.u8(0..50) == 0).then_some(0.0), ..ModelSource::default() };
    let model = match read(name, bytes).and_then(|file| file.model(&choices, &progress)) {
        Ok(model) => model,
        Err(error) => return assert!(error.file == name && !error.problem.is_empty()),
    };
    let loading = Loading::of_density(&model, 10f64.powf(4.0 * random.f64()), 1000.0);
    let report = FloatReport::new(&model, &loading, &progress).unwrap();
    let written = format!("{report:?}");
    assert!(report.volume > 0.0 && !written.contains("NaN") && !written.contains("inf"), "{written}");
    if random.u8(0..8) == 0 {
        assert!(model.convex_pieces().iter().flatten().all(|corner| corner.is_finite()));
    }
}

fn sample(random: &mut Rng) -> Mesh {
    match random.u8(0..4) {
        0 => barge(2),
        1 => bowl(10.0, 8.0, 2),
        2 => open_box([30.0, 10.0, 20.0], 1.0),
        _ => together([cuboid([0.0; 3], [9.0; 3]), inside_out(cuboid([2.0; 3], [7.0; 3]))]),
    }
}

#[test]
fn mutated_model_files() {
    rounds(|random| {
        let mesh = sample(random);
        let nested = object_xml(r#"id="1""#, &mesh)
            + r#"<object id="2"><components><component objectid="1"/></components></object>"#;
        let xml = model_xml("inch", &nested, r#"<item objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 0"/>"#);
        let (name, bytes) = match random.u8(0..5) {
            0 => ("a.stl", mutated(&binary_stl(&mesh), random)),
            1 => ("a.stl", mutated(text_stl(&mesh).as_bytes(), random)),
            2 => ("a.obj", mutated(obj(&mesh).as_bytes(), random)),
            3 => ("a.3mf", mutated(&zipped(&[(ROOT_PART, xml)]), random)),
            _ => ("a.3mf", zipped(&[(ROOT_PART, mutated(xml.as_bytes(), random))])),
        };
        exercise(name, &bytes, random);
    });
}

#[test]
fn mutated_meshes() {
    rounds(|random| {
        let mut mesh = together((0..random.u8(1..3)).map(|_| sample(random)));
        for _ in 0..random.u8(1..6) {
            let (triangle, vertex) =
                (random.usize(..mesh.triangles.len()), random.usize(..mesh.vertices.len()));
            let (old, shift) = (mesh.vertices[vertex], random_vector(random) * 10f64.powi(random.i32(-7..3)));
            match random.u8(0..6) {
                0 => mesh.triangles[triangle].reverse(),
                1 => _ = mesh.triangles.swap_remove(triangle),
                2 => mesh.triangles.push(mesh.triangles[triangle]),
                3 => mesh.triangles[triangle][0] = vertex as u32,
                4 => mesh.vertices.iter_mut().filter(|at| **at == old).for_each(|at| *at += shift),
                _ => mesh = mesh.transformed(random_turn(random)),
            }
        }
        exercise("a.stl", &binary_stl(&mesh), random);
    });
}
