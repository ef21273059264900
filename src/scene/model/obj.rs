//! Wavefront OBJ. Only positions and faces are used.

use glam::{DAffine3, DVec3};

use super::{Fault, MAX_TRIANGLES, check_triangle_count, lines};
use crate::geometry::Mesh;
use crate::progress::Progress;

/// The most corners that a face may have.
const MAX_CORNERS: usize = 10_000;

pub fn read(bytes: &[u8], progress: &Progress) -> Result<Mesh, Fault> {
    let (plain, line_numbers) = geometry_lines(&encoding_rs::UTF_8.decode(bytes).0, progress)?;
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let mut unread = plain.as_bytes();
    let loaded = tobj::load_obj_buf(&mut unread, &options, |_| Ok(Default::default()));
    let (objects, _) = loaded.map_err(|error| {
        if error == tobj::LoadError::FaceVertexOutOfBounds {
            return Fault::new("a face names a vertex that isn't there; export the model again");
        }
        let lines_read = plain[..plain.len() - unread.len()].lines().count();
        let line = line_numbers.get(lines_read.saturating_sub(1)).copied();
        Fault { line, ..Fault::new(format!("this line cannot be read ({error}); export the model again")) }
    })?;

    let mut mesh = Mesh::default();
    for object in objects {
        let tobj::Mesh { positions, indices, face_arities, .. } = object.mesh;
        let vertices = positions.as_chunks().0.iter().map(|&at| DVec3::from(at)).collect();
        let mut part = Mesh { vertices, triangles: Vec::new() };
        // The reader lists no counts of corners if every face has three.
        let mut counts = face_arities.into_iter().chain(std::iter::repeat(3));
        let mut rest = indices.as_slice();
        while let Some((face, later)) = counts.next().and_then(|count| rest.split_at_checked(count as usize))
        {
            progress.check()?;
            part.triangles.extend(part.fill_polygon(face));
            rest = later;
        }
        mesh.append(&part, DAffine3::IDENTITY);
    }
    Ok(mesh)
}

/// The `v` and `f` lines in their plainest form, and where each stood. A fault in a texture coordinate or a
/// material then stops nothing.
fn geometry_lines(text: &str, progress: &Progress) -> Result<(String, Vec<usize>), Fault> {
    let (mut plain, mut line_numbers, mut triangles) = (String::new(), Vec::new(), 0);
    let mut lines = lines(text);
    while let Some((number, line)) = lines.next() {
        let mut line = std::borrow::Cow::from(line);
        while line.ends_with('\\')
            && let Some((_, more)) = lines.next()
        {
            let joined = line.to_mut();
            joined.pop();
            joined.extend([" ", more]);
        }
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        match words.next() {
            Some("v" | "V") => {
                plain.push('v');
                let numbers = words.take(3).flat_map(|word| [" ", word]).flat_map(str::chars);
                plain.extend(numbers.map(|c| if c == ',' { '.' } else { c }));
            }
            Some("f" | "F") => {
                let corners = words.clone().count();
                if corners > MAX_CORNERS {
                    let problem =
                        format!("a face has over {MAX_CORNERS} corners; export the model as triangles");
                    return Err(Fault::new(problem).at_line(number));
                }
                triangles += corners.saturating_sub(2);
                plain.push('f');
                plain.extend(words.flat_map(|word| [" ", word.split('/').next().unwrap_or(word)]));
            }
            _ => continue,
        }
        plain.push('\n');
        line_numbers.push(number);
        // No mesh within the limit needs more than three vertices and a face for each triangle.
        if triangles > MAX_TRIANGLES || line_numbers.len() > 4 * MAX_TRIANGLES {
            check_triangle_count(usize::MAX)?;
        }
        progress.check()?;
    }
    Ok((plain, line_numbers))
}
