//! The two-dimensional cosine transform between heights on a grid and standing waves.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DVec2, USizeVec2};
use rustdct::{DctPlanner, TransformType2And3};

/// The grid has about this many cells along each side of a square tank.
const SQUARE_CELLS: f64 = 96.0;

/// A grid over the floor, in rows along x, and the longest two thirds of its modes, in rows along z.
/// Smoothing leaves nothing of the shorter ones.
pub struct Basis {
    pub floor: DVec2,
    pub cells: USizeVec2,
    pub cell: DVec2,
    pub per_cell: DVec2,
    /// The floor's centre, in cells from the centre of the first.
    pub middle: DVec2,
    pub modes: USizeVec2,
    along_x: Arc<dyn TransformType2And3<f32>>,
    along_z: Arc<dyn TransformType2And3<f32>>,
}

impl Basis {
    pub fn new(floor: DVec2) -> Self {
        let wanted = floor / floor.element_product().sqrt() * SQUARE_CELLS;
        let cells = (wanted / 16.0).round().clamp(DVec2::ONE, DVec2::splat(16.0)).as_usizevec2() * 16;
        let mut planner = DctPlanner::new();
        let [along_x, along_z] = cells.to_array().map(|length| planner.plan_dct2(length));
        let (cell, middle) = (floor / cells.as_dvec2(), (cells.as_dvec2() - 1.0) / 2.0);
        Self { floor, cells, cell, per_cell: cell.recip(), middle, modes: cells * 2 / 3, along_x, along_z }
    }

    /// The wave vector of each mode, in order.
    pub fn wave_vectors(&self) -> impl Iterator<Item = DVec2> {
        let of = |index: usize| {
            USizeVec2::new(index / self.modes.y, index % self.modes.y).as_dvec2() * PI / self.floor
        };
        (0..self.modes.element_product()).map(of)
    }

    /// The modes of a grid, times a quarter of the count of cells. Leaves the grid zero.
    pub fn drain_to_modes(&self, grid: &mut [f32]) -> Vec<f32> {
        let mut scratch = self.scratch();
        for row in grid.chunks_exact_mut(self.cells.x).filter(|row| row.iter().any(|&value| value != 0.0)) {
            self.along_x.process_dct2_with_scratch(row, &mut scratch);
        }
        let mut modes = Vec::with_capacity(self.modes.element_product());
        let mut column = vec![0.0; self.cells.y];
        for x in 0..self.modes.x {
            column.iter_mut().zip(grid.chunks_exact(self.cells.x)).for_each(|(value, row)| *value = row[x]);
            self.along_z.process_dct2_with_scratch(&mut column, &mut scratch);
            modes.extend_from_slice(&column[..self.modes.y]);
        }
        grid.fill(0.0);
        modes
    }

    /// Sums the modes on the grid. A mode that is constant along an axis counts half for it.
    pub fn to_grid(&self, modes: &[f32], grid: &mut [f32]) {
        let mut scratch = self.scratch();
        let mut column = vec![0.0; self.cells.y];
        for (x, kept) in modes.chunks_exact(self.modes.y).enumerate() {
            column[..kept.len()].copy_from_slice(kept);
            column[kept.len()..].fill(0.0);
            self.along_z.process_dct3_with_scratch(&mut column, &mut scratch);
            grid.chunks_exact_mut(self.cells.x).zip(&column).for_each(|(row, value)| row[x] = *value);
        }
        for row in grid.chunks_exact_mut(self.cells.x) {
            row[self.modes.x..].fill(0.0);
            self.along_x.process_dct3_with_scratch(row, &mut scratch);
        }
    }

    fn scratch(&self) -> Vec<f32> {
        vec![0.0; self.along_x.get_scratch_len().max(self.along_z.get_scratch_len())]
    }
}
