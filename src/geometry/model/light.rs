//! A mesh with fewer triangles and nearly the same shape.

use optimesh::simplifier::{SimplifyTarget, VertexData, simplify};

use crate::geometry::Mesh;

/// The most that the surface may move, as a share of the model's size.
const MAX_ERROR: f32 = 0.02;

/// The mesh with about `triangles` triangles, or as it is if it has no more.
pub fn lightened(mesh: &Mesh, triangles: usize) -> Mesh {
    if mesh.triangles.len() <= triangles {
        return mesh.clone();
    }
    let positions: Vec<f32> = mesh.vertices.iter().flat_map(|vertex| vertex.as_vec3().to_array()).collect();
    let vertices =
        VertexData { positions: &positions, count: mesh.vertices.len(), stride: size_of::<[f32; 3]>() };
    let target = SimplifyTarget { target_index_count: 3 * triangles, target_error: MAX_ERROR, options: 0 };
    let mut kept = vec![0; 3 * mesh.triangles.len()];
    let (count, _) = simplify(&mut kept, mesh.triangles.as_flattened(), &vertices, &target);
    if count == 0 {
        return mesh.clone();
    }
    mesh.with_triangles(kept[..count].as_chunks().0.iter().copied())
}
