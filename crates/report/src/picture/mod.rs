//! Figures as pictures. A figure is laid out once, as a scene of outlines and words, and the SVG
//! and the PNG are both written from that.

mod axes;
mod font;
mod junctions;
mod layers;
mod legend;
mod lines;
mod marks;
pub(crate) mod palette;
mod png;
mod regions;
mod scene;
mod svg;

pub use axes::Frame;
use scene::{Scene, WIDTH};

use crate::{Figure, Report};

/// A figure ready to stand in a page that has [`html::style`](crate::html::style).
#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    /// One `<svg>` element.
    pub svg: String,
    /// Where the data lies in it.
    pub frame: Frame,
}

impl Figure {
    /// An SVG file, which follows its viewer's choice of light or dark.
    pub fn to_svg(&self) -> String {
        svg::file(&[Scene::of(self, WIDTH)])
    }

    /// A PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        png::file(&[Scene::of(self, WIDTH)])
    }

    /// The figure for a page.
    pub fn draw(&self) -> Drawing {
        self.draw_at(WIDTH)
    }

    /// The figure for a narrow place in a page: less room for the data, so that its text stays legible.
    pub fn draw_small(&self) -> Drawing {
        self.draw_at(400.0)
    }

    fn draw_at(&self, width: f64) -> Drawing {
        let scene = Scene::of(self, width);
        Drawing { svg: svg::element(&scene), frame: scene.frame }
    }
}

impl Report {
    /// Every figure in one SVG file.
    pub fn to_svg(&self) -> String {
        svg::file(&self.scenes())
    }

    /// Every figure in one PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        png::file(&self.scenes())
    }

    fn scenes(&self) -> Vec<Scene> {
        self.figures().map(|figure| Scene::of(figure, WIDTH)).collect()
    }
}
