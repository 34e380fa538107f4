use report::{Axis, Figure, Grid, Layer, Point, Report};
use tiny_skia::Pixmap;

fn figure(layer: Layer) -> Figure {
    Figure::new("figure", "", "", "").layer(layer)
}

/// The colour of the figure's PNG at each of these points of its data.
fn colours<const N: usize>(figure: &Figure, points: [Point; N]) -> [[i32; 3]; N] {
    let pixels = Pixmap::decode_png(&figure.to_png()).unwrap();
    let (frame, zoom) = (figure.draw().frame, f64::from(pixels.width()) / 520.0);
    points.map(|point| {
        let [x, y] = frame.place(point).map(|c| (c * zoom) as u32);
        let pixel = pixels.pixel(x, y).unwrap();
        [pixel.red(), pixel.green(), pixel.blue()].map(i32::from)
    })
}

fn map(side: usize, first_share: impl Fn(Point) -> f64) -> Figure {
    let grid = Grid::new([0.0, 1.0], [0.0, 1.0], side);
    let shares: Vec<f64> =
        grid.points().into_iter().map(first_share).flat_map(|share| [share, 1.0 - share]).collect();
    figure(Layer::map(grid, shares)).equal()
}

/// The labels on the axis across.
fn ticks(axis: Axis, xs: [f64; 2]) -> Vec<String> {
    let svg = Figure::new("figure", "", axis, "").layer(Layer::line(xs.map(|x| [x, 0.0]))).to_svg();
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let centred = svg.descendants().filter(|node| node.attribute("text-anchor") == Some("middle"));
    centred.filter_map(|node| node.text().map(String::from)).collect()
}

#[test]
fn a_map_is_shaded_by_share_and_a_tie_is_grey() {
    let map = map(60, |[_, y]| [1.0, 0.6, 0.5, 0.0][((y * 4.0) as usize).min(3)]);
    let [sure, unsure, tie, other] = colours(&map, [0.12, 0.37, 0.62, 0.87].map(|y| [0.5, y]));
    let blueness = |[red, _, blue]: [i32; 3]| blue - red;
    assert!(blueness(sure) > 2 * blueness(unsure) && blueness(unsure) > 5, "{sure:?} {unsure:?}");
    assert!(blueness(other) < -40, "{other:?}");
    assert!(blueness(tie).abs() < 20 && tie[1] < sure[1], "{tie:?}");
    assert!(map.to_svg().contains(">tie</text>"));
}

#[test]
fn smoothing_keeps_an_island_of_one_node() {
    let map = map(21, |[x, y]| f64::from((x - 0.25).abs() + (y - 0.75).abs() < 0.01));
    let [island, sea] = colours(&map, [[0.25, 0.75], [0.3, 0.75]]);
    assert!(island[2] > island[0] && sea[2] < sea[0], "{island:?} {sea:?}");
}

#[test]
fn a_wall_lies_where_the_shares_cross_not_where_the_nodes_are() {
    let map = map(11, |[x, _]| 0.5 + 0.5 * (0.42 - x));
    let [before, after] = colours(&map, [[0.41, 0.5], [0.43, 0.5]]);
    assert!(before[2] > before[0] && after[2] < after[0], "{before:?} {after:?}");
}

#[test]
fn a_wall_through_the_nodes_is_no_region_of_ties() {
    let map = map(9, |[x, _]| if x == 0.5 { 0.5 } else { f64::from(x < 0.5) });
    let [before, after] = colours(&map, [[0.49, 0.5], [0.51, 0.5]]);
    assert!(before[2] > before[0] && after[2] < after[0], "{before:?} {after:?}");
    assert!(!map.to_svg().contains(">tie</text>"));
}

#[test]
fn a_straight_wall_between_sure_regions_has_no_steps() {
    let wall = |x: f64| 0.4 + 0.11 * x;
    let map = map(50, |[x, y]| f64::from(y < wall(x)));
    // A step would stray by half a cell, which is 0.01.
    for (side, blue) in [(-0.006, true), (0.006, false)] {
        let along: [Point; 40] =
            std::array::from_fn(|i| 0.3 + 0.01 * i as f64).map(|x| [x, wall(x) + side]);
        assert!(colours(&map, along).iter().all(|colour| (colour[2] > colour[0]) == blue));
    }
}

#[test]
fn equal_axes_make_a_unit_as_long_across_as_up() {
    for corner in [[1.0, 1.0], [3.0, 2.0], [100.0, 1.0], [1.0, 100.0]] {
        let frame = figure(Layer::points([[0.0, 0.0], corner])).equal().draw().frame;
        let (origin, unit) = (frame.place([0.0, 0.0]), frame.place([1.0, 1.0]));
        assert!(((unit[0] - origin[0]) / (origin[1] - unit[1]) - 1.0).abs() < 1e-9);
    }
}

#[test]
fn ticks_are_round_and_all_differ() {
    assert_eq!(ticks(Axis::new(""), [1.0, 3.0]), ["1", "2", "3"]);
    assert_eq!(
        ticks(Axis::percent(""), [0.0, 0.3]),
        ["0%", "5%", "10%", "15%", "20%", "25%", "30%"]
    );
    assert_eq!(ticks(Axis::log(""), [1.0, 100.0]), ["1", "2", "5", "10", "20", "50", "100"]);
    assert_eq!(
        ticks(Axis::log(""), [1e-30, 1.0]),
        ["1e-30", "1e-25", "1e-20", "1e-15", "1e-10", "1e-5", "1"]
    );
    assert_eq!(
        ticks(Axis::new(""), [2000.1, 2000.5]),
        ["2000.1", "2000.2", "2000.3", "2000.4", "2000.5"]
    );
    assert_eq!(ticks(Axis::log(""), [1.5, 600.0]), ["3", "10", "30", "100", "300"]);
    assert_eq!(ticks(Axis::new(""), [0.0, 3e-20]).len(), 7);
}

#[test]
fn a_path_that_diverges_leaves_in_its_true_direction() {
    let axis = || Axis::new("").range(0.0, 1.0);
    let figure =
        Figure::new("path", "", axis(), axis()).layer(Layer::line([[0.1, 0.1], [2e200, 1e200]]));
    let [on, off] = colours(&figure, [[0.7, 0.4], [0.7, 0.7]]);
    assert!(on[1] < 100 && off[1] > 200, "{on:?} {off:?}");
}

#[test]
fn files_stay_small_however_many_points() {
    let scattered = (0..1_000_000).map(|i| [(f64::from(i) * 0.618_034).fract(), f64::from(i)]);
    assert!(figure(Layer::points(scattered)).to_svg().len() < 600_000);
    assert!(
        figure(Layer::line((0..100_000).map(|i| [f64::from(i), f64::from(i).sqrt()])))
            .to_svg()
            .len()
            < 8_000
    );
    assert!(
        map(100, |[x, y]| (4.0 * ((x - 0.5).powi(2) + (y - 0.5).powi(2))).min(1.0)).to_svg().len()
            < 12_000
    );
}

#[test]
fn any_values_give_a_well_formed_picture() {
    let values = [0.0, -1.0, 5e-324, 1e-200, 1e15, f64::MAX, f64::MIN, f64::INFINITY, f64::NAN];
    for (i, (a, b)) in values.iter().flat_map(|&a| values.map(|b| (a, b))).enumerate() {
        let (ends, grid) = ([[a, b], [b, a]], Grid::new([a, b], [0.0, 1.0], 2));
        let layers = [
            Layer::points(ends).classes([usize::MAX]),
            Layer::path(ends),
            Layer::line([]),
            Layer::segments([ends]),
            Layer::bars(ends),
            Layer::rectangles([ends]),
            Layer::circles([([0.0, a], b)]),
            Layer::vertical(a),
            Layer::labels([([a, b], "here".into())]),
            Layer::map(grid, [a, b, 0.0, 1.0, 1.0, 0.0, b, a]),
            Layer::map(grid, [a; 3]),
            Layer::contours(grid, [a, b, 0.0, 1.0]),
        ];
        for (j, layer) in layers.into_iter().enumerate() {
            let plain = figure(layer).in_terminal();
            let log = Figure { x: Axis::log("").range(a, b), y: Axis::log(""), ..plain.clone() };
            let mut report = Report::new("");
            report.figure(plain.clone().equal()).figure(plain).figure(log);
            let shown = report.to_svg() + &report.to_text();
            assert!(
                !shown.contains("NaN") && !shown.contains("inf"),
                "{a} {b}, layer {j}: {shown}"
            );
            roxmltree::Document::parse(&report.to_svg()).unwrap();
            if (i + j) % 40 == 0 {
                assert!(report.to_png().starts_with(b"\x89PNG"));
            }
        }
    }
}

#[test]
fn ten_classes_have_ten_colours() {
    let grid = Grid::new([0.0, 10.0], [0.0, 1.0], 100);
    let winners = Vec::from_iter(grid.points().iter().map(|at| (at[0] as usize).min(9)));
    let middles: [Point; 10] = std::array::from_fn(|class| [class as f64 + 0.5, 0.5]);
    let found = colours(&figure(Layer::regions(grid, &winners)), middles);
    assert_eq!(std::collections::BTreeSet::from(found).len(), report::COLOURS);
}

#[test]
fn no_paper_shows_where_regions_meet() {
    let grid = Grid::new([0.0, 1.0], [0.0, 1.0], 20);
    let three = |[x, y]: Point| if y > 0.5 { 0 } else { 1 + usize::from(x > 0.5) };
    let slanted = |[x, y]: Point| if y > 0.2 + 0.6 * x { 0 } else { 1 + usize::from(x + y > 1.0) };
    let chequered = |[x, y]: Point| usize::from((x > 0.5) != (y > 0.5));
    for owner in [three, slanted, chequered] {
        let winners = Vec::from_iter(grid.points().into_iter().map(owner));
        let around: [Point; 2500] =
            std::array::from_fn(|i| [i % 50, i / 50].map(|step| 0.4 + 0.004 * step as f64));
        let found = colours(&figure(Layer::regions(grid, &winners)), around);
        assert!(!found.contains(&[255; 3]));
    }
}
