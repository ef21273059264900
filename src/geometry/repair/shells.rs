//! Sorts triangles into closed shells that face the right way.

use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{MAX_HOLE_SHARE, RepairError, Repairs, Work, inner_point, lids};
use crate::geometry::solid::{SKEW, Solid};
use crate::geometry::topology::{Edge, Groups, Joints, edge_key, flipped, gather, loops, outline, unmatched};
use crate::geometry::{Bounds, Mesh, area_vector};

/// A shell whose lids are more than this share of its own area has no inside.
const SHEET_SHARE: f64 = 0.6;
/// If more than this share of a surface disagreed with the rest, the way that it faces means nothing.
const MUDDLED_SHARE: f64 = 0.2;
/// How many points of a shell must be inside another for all of it to count as inside.
const NESTING_SAMPLES: usize = 16;

type Triangles = Vec<[u32; 3]>;

/// Triangles that hang together by edges where just two meet, all winding the same way.
struct Patch {
    triangles: Triangles,
    /// How many of them were turned to agree.
    turned: usize,
    outline: Vec<Edge>,
}

/// Patches that enclose a volume together.
struct Shell {
    /// The patches, then the lids of the holes.
    patches: Vec<Triangles>,
    from_file: usize,
    turned: usize,
    /// Negative if it faces inward.
    volume: f64,
    bounds: Bounds,
}

/// The shells of a welded mesh, each as its patches, with holes filled. Solids face out, and voids in.
pub fn closed_shells(
    mesh: &Mesh,
    joints: &Joints,
    repairs: &mut Repairs,
    work: &Work,
) -> Result<Vec<Vec<Triangles>>, RepairError> {
    let area = |patches: &[Triangles]| patches.iter().map(|patch| area_of(mesh, patch)).sum::<f64>();
    let (mut shells, mut own_area, mut lid_area) = (Vec::new(), 0.0, 0.0);
    for group in join_open_patches(patches(mesh, joints)) {
        work.spend(1)?;
        let holes = loops(unmatched(group.iter().flat_map(|patch| patch.outline.iter().copied())));
        let lids = lids(mesh, &holes);
        let turned = group.iter().map(|patch| patch.turned).sum();
        let patches: Vec<Triangles> = group.into_iter().map(|patch| patch.triangles).collect();
        let (own, added) = (area(&patches), area(&lids));
        if added > SHEET_SHARE * own {
            repairs.loose_sheets += 1;
            continue;
        }
        (own_area, lid_area) = (own_area + own, lid_area + added);
        repairs.holes += holes.len();
        shells.push(Shell::new(mesh, patches, lids, turned));
    }
    // If most of the model is sheets, what is left is not what the user means.
    if shells.is_empty() || lid_area > MAX_HOLE_SHARE * own_area || own_area < 0.25 * mesh.area() {
        return Err(RepairError::NoVolume);
    }

    shells.sort_by(|a, b| b.volume.abs().total_cmp(&a.volume.abs()));
    for (turn, shell) in facing_wrongly(mesh, &shells, work)?.into_iter().zip(&mut shells) {
        repairs.flipped_triangles += if turn { shell.from_file - shell.turned } else { shell.turned };
        if turn {
            shell.patches.iter_mut().flatten().for_each(|triangle| *triangle = flipped(*triangle));
        }
    }
    Ok(shells.into_iter().map(|shell| shell.patches).collect())
}

fn area_of(mesh: &Mesh, triangles: &[[u32; 3]]) -> f64 {
    triangles.iter().map(|&triangle| area_vector(mesh.corners_of(triangle)).length()).sum()
}

/// Splits a mesh into patches. Each faces the way that most of its triangles did.
fn patches(mesh: &Mesh, joints: &Joints) -> Vec<Patch> {
    // Triangle t's front is 2t and its back 2t + 1. A patch has two sides, each a group of these.
    let mut sides = Groups::new(2 * mesh.triangles.len());
    for [a, b] in joints.pairs() {
        let disagree = u32::from(a.edge == b.edge);
        sides.merge(2 * a.triangle, 2 * b.triangle + disagree);
        sides.merge(2 * a.triangle + 1, 2 * b.triangle + 1 - disagree);
    }
    let by_patch = gather((0..).zip(&mesh.triangles).map(|(index, &triangle)| {
        let (front, back) = (sides.of(2 * index), sides.of(2 * index + 1));
        (front.min(back), (triangle, front < back))
    }));
    let agree = |members: Vec<([u32; 3], bool)>| {
        let first_way = members.iter().filter(|(_, way)| *way).count();
        let most = 2 * first_way >= members.len();
        let triangles: Triangles = members
            .iter()
            .map(|&(triangle, way)| if way == most { triangle } else { flipped(triangle) })
            .collect();
        Patch { turned: first_way.min(members.len() - first_way), outline: outline(&triangles), triangles }
    };
    by_patch.into_par_iter().map(agree).collect()
}

/// Groups patches that end on the same edge. A closed patch stands alone.
fn join_open_patches(patches: Vec<Patch>) -> Vec<Vec<Patch>> {
    let mut groups = Groups::new(patches.len());
    let mut first_on = FxHashMap::default();
    for (index, patch) in (0..).zip(&patches) {
        for &edge in &patch.outline {
            groups.merge(index, *first_on.entry(edge_key(edge)).or_insert(index));
        }
    }
    gather((0..).zip(patches).map(|(index, patch)| (groups.of(index), patch)))
}

impl Shell {
    fn new(mesh: &Mesh, mut patches: Vec<Triangles>, lids: Vec<Triangles>, turned: usize) -> Self {
        let from_file = patches.iter().map(Vec::len).sum();
        patches.extend(lids);
        let corners = || patches.iter().flatten().map(|&triangle| mesh.corners_of(triangle));
        let volume = corners().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        let bounds = Bounds::of(corners().flatten());
        Self { patches, from_file, turned, volume, bounds }
    }

    fn is_muddled(&self) -> bool {
        self.turned as f64 > MUDDLED_SHARE * self.from_file as f64
    }

    /// Points spread over the shell, just inside it.
    fn samples(&self, mesh: &Mesh, depth: f64) -> impl Iterator<Item = DVec3> {
        let triangles = self.patches.iter().flatten().step_by(self.from_file.div_ceil(NESTING_SAMPLES));
        triangles.filter_map(move |&triangle| {
            let corners = mesh.corners_of(triangle);
            let outward = area_vector(corners).try_normalize()? * self.volume.signum();
            Some(inner_point(corners) - outward * depth)
        })
    }
}

/// For each shell, largest first, whether it must be turned inside out.
fn facing_wrongly(mesh: &Mesh, shells: &[Shell], work: &Work) -> Result<Vec<bool>, RepairError> {
    let all_plain = shells.iter().all(|shell| shell.volume > 0.0 && !shell.is_muddled());
    let parents =
        if all_plain || shells.len() == 1 { vec![None; shells.len()] } else { parents(mesh, shells, work)? };
    let mut turn: Vec<bool> = Vec::new();
    for (shell, parent) in shells.iter().zip(parents) {
        let inward = shell.volume < 0.0;
        let is_void = parent.is_some_and(|parent| {
            let in_material = (shells[parent].volume < 0.0) == turn[parent];
            // What is inside a shell that was inside out is taken to be inside out with it.
            in_material && (inward != turn[parent] || shell.is_muddled() || shells[parent].is_muddled())
        });
        turn.push(inward != is_void);
    }
    Ok(turn)
}

/// For each shell, the smallest one that it lies wholly inside.
fn parents(mesh: &Mesh, shells: &[Shell], work: &Work) -> Result<Vec<Option<usize>>, RepairError> {
    let owned = shells
        .iter()
        .enumerate()
        .flat_map(|(index, shell)| shell.patches.iter().flatten().map(move |&triangle| (index, triangle)));
    let (owner, triangles): (Vec<usize>, Triangles) = owned.unzip();
    let all = Solid::new(Mesh { vertices: mesh.vertices.clone(), triangles });
    let parent_of = |(index, shell): (usize, &Shell)| {
        let mut around: Option<Vec<usize>> = None;
        for point in shell.samples(mesh, 3.0 * work.tolerance) {
            let crossings = all.crossings(point, DVec3::Y + SKEW, 0.0);
            work.spend(10 * crossings.len())?;
            let mut windings = FxHashMap::<usize, i32>::default();
            crossings
                .iter()
                .for_each(|c| *windings.entry(owner[c.triangle as usize]).or_default() += c.leaving);
            around
                .get_or_insert_with(|| windings.keys().copied().collect())
                .retain(|other| *other < index && windings.get(other).is_some_and(|&winding| winding != 0));
        }
        let fits = |&other: &usize| {
            let room = shells[other].bounds.grown(work.tolerance);
            room.union(shell.bounds) == room
        };
        Ok(around.into_iter().flatten().filter(fits).max())
    };
    shells.par_iter().enumerate().map(parent_of).collect()
}
