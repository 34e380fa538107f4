//! The built-in font, which measures all text and draws it in a PNG, so no system font is needed.

use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};

use crate::printable;

pub static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the built-in font is whole"));

/// From the font's units to a figure's. DejaVu is wide, so it is set a little small: it then takes
/// the room that the fonts of an SVG viewer take.
pub fn scale(size: f64) -> f64 {
    0.93 * size / f64::from(FACE.units_per_em())
}

/// A character's glyph and how far it moves the pen. One that the font lacks is given a full em.
pub fn glyph(character: char) -> (GlyphId, f64) {
    let glyph = FACE.glyph_index(character);
    let advance =
        glyph.and_then(|glyph| FACE.glyph_hor_advance(glyph)).unwrap_or(FACE.units_per_em());
    (glyph.unwrap_or_default(), advance.into())
}

pub fn width(text: &str, size: f64) -> f64 {
    text.chars().map(|character| glyph(character).1).sum::<f64>() * scale(size)
}

/// Printable text, cut short with an ellipsis if it would not fit.
pub fn fitted(text: &str, size: f64, room: f64) -> String {
    let text = printable(text);
    if width(&text, size) <= room {
        return text.into();
    }
    let mut used = glyph('…').1;
    let fits = |&character: &char| {
        used += glyph(character).1;
        used * scale(size) <= room
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
