//! The colours, each with one value for a light page and one for a dark page.

use crate::Ink;

/// A colour as `0xRRGGBB`. No two share a light value, which therefore names it in a style sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour {
    pub light: u32,
    pub dark: u32,
}

const fn colour(light: u32, dark: u32) -> Colour {
    Colour { light, dark }
}

pub const PAPER: Colour = colour(0xffffff, 0x171b22);
pub const STRONG: Colour = colour(0x1b2230, 0xeef1f6);
pub const SOFT: Colour = colour(0x566072, 0xa5aebd);
pub const MUTED: Colour = colour(0x8b94a3, 0x7b8595);
pub const RULE: Colour = colour(0xe6e9ee, 0x2a303b);

/// How many classes get a colour of their own. Past this, the colours repeat.
pub const COLOURS: usize = 10;

/// After Okabe and Ito's set for colour blindness. Dark and light alternate, for greyscale.
const CLASSES: [Colour; COLOURS] = [
    colour(0x1463b8, 0x4d9ff5),
    colour(0xee9411, 0xffb84d),
    colour(0x008563, 0x21b88d),
    colour(0xd985b5, 0xf0a6d0),
    colour(0xb8430b, 0xf0703a),
    colour(0x56b4e9, 0xa8dcfa),
    colour(0x5b3794, 0x9d7be0),
    colour(0xb5ad1f, 0xe6de5a),
    colour(0x553018, 0xb08968),
    colour(0x5fd12e, 0x9cf06e),
];

/// Curves take the class colours in another order, so that they are not taken for classes.
const SERIES: [usize; 8] = [6, 4, 2, 0, 1, 3, 5, 7];

pub fn of(ink: Ink) -> Colour {
    match ink {
        Ink::Class(class) => CLASSES[class % CLASSES.len()],
        Ink::Series(series) => CLASSES[SERIES[series % SERIES.len()]],
        Ink::Strong => STRONG,
        Ink::Muted => MUTED,
    }
}

/// Rules that give figures their dark colours wherever `color-scheme` is dark. A viewer that
/// does not know them keeps the light ones, which are plain attributes.
pub fn style(wanted: impl Fn(&str) -> bool) -> String {
    let mut rules = String::new();
    for Colour { light, dark } in [PAPER, STRONG, SOFT, MUTED, RULE].into_iter().chain(CLASSES) {
        for part in ["fill", "stroke"] {
            let attribute = format!("{part}=\"#{light:06x}\"");
            if wanted(&attribute) {
                rules += &format!("[{attribute}]{{{part}:light-dark(#{light:06x},#{dark:06x})}}");
            }
        }
    }
    format!("@supports (color:light-dark(red,red)){{{rules}}}")
}
