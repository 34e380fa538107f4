//! Figures as the page needs them. One that a lesson has cached is drawn once and sent once.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex, Weak};

use report::{Binding, Figure, Frame, Point, Shape};
use serde::Serialize;

#[derive(Clone, Serialize)]
pub struct Panel {
    id: String,
    /// Left out if the page says that it has the picture with this digest.
    svg: Option<Arc<str>>,
    digest: String,
    small: bool,
    frame: Frame,
    /// The names of the classes, if the figure's points can be given one.
    classes: Vec<String>,
    handles: Vec<Handles>,
}

/// The points of one layer, which the user may handle.
#[derive(Clone, Serialize)]
struct Handles {
    #[serde(flatten)]
    binding: Binding,
    label: Option<String>,
    /// Where each is drawn, to the nearest unit.
    at: Vec<[i32; 2]>,
    classes: Vec<usize>,
    /// Each in the data's units, if the setting is a list of them all.
    values: Vec<Point>,
}

/// The panels of those figures that are still held somewhere.
#[derive(Default)]
pub struct Panels(Mutex<Vec<(Weak<Figure>, Panel)>>);

impl Panels {
    /// A figure's panel, for a page that has the pictures whose digests are in `held`.
    pub fn get(&self, figure: &Arc<Figure>, small: bool, held: &str) -> Panel {
        let (weak, drawn) = (Arc::downgrade(figure), || {
            self.0.lock().expect("nothing panics while it holds the panels")
        });
        drawn().retain(|(figure, _)| figure.strong_count() > 0);
        let found = drawn()
            .iter()
            .find(|(other, panel)| other.ptr_eq(&weak) && panel.small == small)
            .cloned();
        let mut panel = found.map(|(_, panel)| panel).unwrap_or_else(|| {
            let panel = Panel::draw(figure, small);
            drawn().push((weak, panel.clone()));
            panel
        });
        panel.svg.take_if(|_| held.contains(&panel.digest));
        panel
    }
}

impl Panel {
    fn draw(figure: &Figure, small: bool) -> Self {
        let drawing = if small { figure.draw_small() } else { figure.draw() };
        let handles = figure.layers.iter().filter_map(|layer| {
            let (Some(binding), Shape::Points(points)) = (&layer.binding, &layer.shape) else {
                return None;
            };
            let at = points
                .iter()
                .map(|&point| drawing.frame.place(point).map(|c| c.round() as i32))
                .collect();
            let values =
                if matches!(binding, Binding::Edit(_)) { Vec::new() } else { points.clone() };
            Some(Handles {
                binding: binding.clone(),
                label: layer.label.clone(),
                at,
                classes: layer.classes.clone(),
                values,
            })
        });
        let handles: Vec<Handles> = handles.collect();
        let classes = if handles.is_empty() { Vec::new() } else { figure.classes.clone() };
        let digest =
            format!("{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(&drawing.svg));
        Self {
            id: figure.id.clone(),
            svg: Some(drawing.svg.into()),
            digest,
            small,
            frame: drawing.frame,
            classes,
            handles,
        }
    }
}
