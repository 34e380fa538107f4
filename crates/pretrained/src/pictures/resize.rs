//! Bringing a picture to the network's size, the way timm does with Pillow.

use crate::{Error, Result};
use fast_image_resize::{
    FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer,
    images::{Image, ImageRef},
};
use image::RgbImage;

/// The largest central square of a picture, at `side` pixels to a side.
pub fn thumbnail(picture: &RgbImage, side: u32) -> Result<RgbImage> {
    central_square(picture, side, side)
}

/// Scales the shorter side to `short` pixels, and keeps the central square of `side` pixels.
pub fn central_square(picture: &RgbImage, short: u32, side: u32) -> Result<RgbImage> {
    let (width, height) = picture.dimensions();
    if width == 0 || height == 0 {
        return Err(Error::failed("a picture has no pixels"));
    }
    // Where the square starts along a side, and how far it runs, in the picture's own pixels.
    // Only that part is scaled, so a long thin picture costs no more than any other.
    let span = |length: u32| {
        let (length, side) = (f64::from(length), f64::from(side));
        let scaled = (length * f64::from(short) / f64::from(width.min(height))).floor();
        let start = ((scaled - side) / 2.0).round_ties_even() * length / scaled;
        (start, (side * length / scaled).min(length - start))
    };
    let ((left, across), (top, down)) = (span(width), span(height));
    // The resizer is built for four bytes a pixel alone, which keeps its compile short.
    let padded: Vec<[u8; 4]> = picture.pixels().map(|p| [p[0], p[1], p[2], 255]).collect();
    let whole = ImageRef::new(width, height, padded.as_flattened(), PixelType::U8x4);
    let mut narrow = Image::new(side, height, PixelType::U8x4);
    let mut square = Image::new(side, side, PixelType::U8x4);
    let bicubic = ResizeAlg::Convolution(FilterType::CatmullRom);
    let options = ResizeOptions::new().resize_alg(bicubic).use_alpha(false);
    // Across, then down: Pillow rounds to bytes in between, so the order shows in the result.
    let mut resizer = Resizer::new();
    let rows = options.crop(left, 0.0, across, height.into());
    resizer.resize(&whole.map_err(Error::failed)?, &mut narrow, &rows).map_err(Error::failed)?;
    let columns = options.crop(0.0, top, side.into(), down);
    resizer.resize(&narrow, &mut square, &columns).map_err(Error::failed)?;
    let bytes = square.buffer().chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    Ok(RgbImage::from_raw(side, side, bytes).expect("three bytes for each pixel of the square"))
}
