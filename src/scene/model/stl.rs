//! STL, binary or text.

use std::io::Cursor;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::{Fault, check_triangle_count, lines};
use crate::geometry::Mesh;
use crate::progress::Progress;

const COMMENT_BYTES: usize = 80;
const HEADER_BYTES: usize = 84;
const TRIANGLE_BYTES: usize = 50;
/// Text is handed to the reader in batches of this many facets, on all cores.
const BATCH: usize = 4096;

type Corners = [DVec3; 3];

pub fn read(bytes: &[u8], progress: &Progress) -> Result<Mesh, Fault> {
    let stated =
        bytes.get(COMMENT_BYTES..).and_then(<[u8]>::first_chunk).map(|&n| u32::from_le_bytes(n) as usize);
    let present = bytes.len().saturating_sub(HEADER_BYTES) / TRIANGLE_BYTES;
    // Many binary files begin with "solid" too, but their count of triangles has a zero byte.
    let start = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(1024)]).0.to_lowercase();
    let is_text = stated != Some(present) && start.trim_start().starts_with("solid") && !start.contains('\0');
    match stated {
        _ if is_text => read_text(&encoding_rs::UTF_8.decode(bytes).0, progress),
        Some(stated) if stated <= present => {
            // Exporters that write as they go may leave the count at 0.
            let count = if stated == 0 { present } else { stated };
            check_triangle_count(count)?;
            if present > count + 2 {
                let problem = format!("it states {stated} triangles but has room for {present}");
                return Err(Fault::new(format!("{problem}; export it again as STL")));
            }
            let header = [[0; COMMENT_BYTES].as_slice(), &(count as u32).to_le_bytes()].concat();
            let triangles = facets(&[&header, &bytes[HEADER_BYTES..]].concat());
            Ok(Mesh::from_corners(triangles.map_err(|(_, error)| Fault::new(error))?))
        }
        Some(stated) if start.contains('\0') => Err(Fault::new(format!(
            "the file is cut short: it holds {present} of its {stated} triangles; copy or export it again"
        ))),
        _ => Err(Fault::new("this is not an STL file, or is cut short; export the model again as STL")),
    }
}

/// Every facet, or the index of the one that cannot be read.
fn facets(stl: &[u8]) -> Result<Vec<Corners>, (usize, std::io::Error)> {
    let mut stl = Cursor::new(stl);
    let facets = stl_io::create_stl_reader(&mut stl).map_err(|error| (0, error))?;
    let corners = |facet: stl_io::Triangle| facet.vertices.map(|vertex| Vec3::from(vertex.0).as_dvec3());
    facets.enumerate().map(|(index, facet)| facet.map(corners).map_err(|error| (index, error))).collect()
}

/// The reader takes one solid, in lower case and with decimal points, so the facets are written out so for it.
fn read_text(text: &str, progress: &Progress) -> Result<Mesh, Fault> {
    let vertices = vertex_lines(text, progress)?;
    let read_batch = |batch: &[[(usize, &str); 3]]| {
        progress.check()?;
        let mut plain = String::from("solid model\n");
        for [(_, a), (_, b), (_, c)] in batch {
            let lines = ["facet normal 0 0 0\nouter loop\nvertex ", a, "\nvertex ", b, "\nvertex ", c];
            plain.extend(lines.into_iter().chain(["\nendloop\nendfacet\n"]));
        }
        facets((plain.replace(',', ".") + "endsolid\n").as_bytes()).map_err(|(index, _)| {
            let problem = "a vertex of this facet is not three finite numbers; export the model again";
            Fault::new(problem).at_line(batch[index.min(batch.len() - 1)][0].0)
        })
    };
    let batches: Vec<_> = vertices.as_chunks().0.par_chunks(BATCH).map(read_batch).collect();
    Ok(Mesh::from_corners(batches.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten()))
}

/// The number of each `vertex` line and what follows the word, three to a facet.
fn vertex_lines<'a>(text: &'a str, progress: &Progress) -> Result<Vec<(usize, &'a str)>, Fault> {
    let (mut vertices, mut in_finished_facets, mut ended) = (Vec::new(), 0, false);
    for (number, line) in lines(text) {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        if is("vertex") {
            vertices.push((number, rest));
            ended = false;
            check_triangle_count(vertices.len() / 3)?;
        } else if is("endfacet") || is("endsolid") {
            if vertices.len() - in_finished_facets != if is("endfacet") { 3 } else { 0 } {
                let problem = "a facet must have three vertices; export the model again as triangles";
                return Err(Fault::new(problem).at_line(number));
            }
            (in_finished_facets, ended) = (vertices.len(), is("endsolid"));
            progress.check()?;
        }
    }
    if !ended {
        return Err(Fault::new("the file is cut short: it has no `endsolid`; copy or export it again"));
    }
    Ok(vertices)
}
