//! The window's pixels as a PNG file.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageFormat, RgbaImage};

use crate::scene::{SceneError, files};

/// Reads the frame, and returns what saves it. Call it last in a frame: it spoils later drawing.
pub fn capture() -> impl FnOnce(&Path) -> Result<(), SceneError> + Send + 'static {
    let screen = macroquad::texture::get_screen_data();
    let pixels =
        RgbaImage::from_raw(screen.width.into(), screen.height.into(), screen.bytes).unwrap_or_default();
    move |path| {
        // GL's rows run upward, and its alpha is whatever blending left behind.
        let picture = DynamicImage::from(pixels).flipv().into_rgb8();
        let mut png = Cursor::new(Vec::new());
        picture.write_to(&mut png, ImageFormat::Png).map_err(|error| SceneError::new(path, error))?;
        files::make_folder_for(path)?;
        files::write_atomically(path, png.get_ref())
    }
}
