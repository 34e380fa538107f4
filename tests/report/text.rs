use report::{Axis, Figure, Grid, Layer, Mark, Report, Table, row};
use serde_json::json;

#[test]
fn a_report_reads_in_order() {
    let mut report = Report::new("Votes");
    report.note("one").note("two").readout("error", "4%").readout("k", 9);
    report.table(Table::new(["name", "rows"]).row(row!["鳥", 7]).row(row!["adelie", 152]));
    report.claim("it works", true).claim("it is lucky", false).does_not_show("much").next("go on");
    (report.seeds, report.claims[1].held) = (Some(10), Some(3));
    let expected = "\
Votes
=====

- one
- two

  error  4%
  k      9

  name    rows
  ------  ----
  鳥         7
  adelie   152

Claims
------
[holds] it works
[FAILS] it is lucky (held on 3 of 10 seeds)

What this does not show
-----------------------
- much

Next: go on
";
    assert_eq!(report.to_text(), expected);
}

#[test]
fn json_has_the_fields_at_the_top() {
    let mut report = Report::new("Votes");
    let json = report.field("best_k", 5).field("mse", f64::NAN).claim("it works", true).to_json();
    assert_eq!((&json["best_k"], &json["mse"]), (&json!(5), &json!(null)));
    assert_eq!(json["claims"], json!([{"text": "it works", "holds": true}]));
}

#[test]
fn a_users_text_stays_text_everywhere() {
    let name = "<b x=\"'>&\u{1b}[2J\r\n\u{202e}\0";
    let figure =
        Figure::new(name, name, Axis::named(name, [name]), name).classes([name]).in_terminal();
    let mut report = Report::new(name);
    report.heading(name).text(name).note(name).warning(name).readout(name, name);
    report.table(Table::new([name]).row([name])).claim(name, true).does_not_show(name).next(name);
    report.figure(figure.clone().layer(Layer::bars([[0.0, 1.0]]).label(name)));
    report.figure(
        figure
            .layer(Layer::points([[0.0, 0.0]]).label(name))
            .layer(Layer::labels([([0.0, 0.0], name.into())])),
    );

    for shown in [report.to_text(), report.to_html(), report.to_svg()] {
        assert!(!shown.contains(['\u{1b}', '\r', '\u{202e}', '\0']), "{shown}");
    }
    assert!(!report.to_html().contains("<b x"));
    let svg = report.to_svg();
    let svg = roxmltree::Document::parse(&svg).unwrap();
    assert!(svg.descendants().any(|node| node.text() == Some(&report::printable(name))));
}

#[test]
fn a_map_reads_without_colour() {
    let grid = Grid::new([0.0, 3.0], [0.0, 1.0], 90);
    let vote = |&[x, _]: &[f64; 2]| [[1.0, 0.0], [0.5, 0.5], [0.0, 1.0]][(x as usize).min(2)];
    let figure = Figure::new("map", "Map", "x", "y").classes(["left", "right"]).in_terminal();
    let figure = figure
        .layer(Layer::map(grid, grid.points().iter().flat_map(vote).collect::<Vec<_>>()))
        .layer(Layer::points([[0.01, 1.0], [2.99, 1.0]]).classes([0, 1]))
        .layer(Layer::points([[1.51, 1.0]]).mark(Mark::Query).label("query"));
    let text = Report::new("").figure(figure).to_text();
    let top =
        format!("1 ┤o{}{}*{}{}x\n", "·".repeat(19), "?".repeat(10), "?".repeat(9), "░".repeat(19));
    assert!(text.contains(&top), "{text}");
    assert!(text.contains("o· left   x░ right   ? tie   * query"), "{text}");
}

#[test]
fn a_line_of_one_point_is_drawn_as_a_mark() {
    let figure = Figure::new("one", "", "x", "y").layer(Layer::line([[10.0, 1.0]]).label("lone"));
    let text = Report::new("").figure(figure.in_terminal()).to_text();
    assert!(text.matches('•').count() == 2 && text.contains("• lone"), "{text}");
}
