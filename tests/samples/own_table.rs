//! A user's table in Boundary, KMeans and Polynomial.

use crate::drawn::{apart, dots, figure, layer, number, places};
use report::{Block, Report};
use samples::{Cache, Data, Result, Settings};
use tables::{Options, Table};

const LESSONS: [&str; 3] = ["Boundary", "KMeans", "Polynomial"];
const PENGUINS: &str = include_str!("../../fixtures/penguins.csv");

fn on(text: &str, name: &str, pairs: &[(&str, &str)]) -> Result<Report> {
    let data = Data::table(
        Table::from_bytes("own.csv", text.into(), &Options::default())?,
        Default::default(),
    );
    let lesson = samples::find(name)?;
    let settings = Settings::parse(lesson, pairs.iter().copied())?;
    Ok(lesson.run(&settings, Some(&data), &Cache::default())?.report)
}

fn table(header: &str, rows: usize, mut row: impl FnMut(usize) -> String) -> String {
    format!("{header}\n{}", String::from_iter((0..rows).map(|at| row(at) + "\n")))
}

fn notes(report: &Report) -> String {
    let notes = report.blocks.iter().filter_map(|block| match block {
        Block::Note(note) => Some(note.as_str()),
        _ => None,
    });
    Vec::from_iter(notes).join(" ")
}

#[test]
fn penguins_need_no_flags_and_keep_their_names_and_units() {
    let report = on(PENGUINS, "Boundary", &[]).unwrap();
    let map = figure(&report, "map");
    assert_eq!([&map.x.label, &map.y.label], ["bill_length_mm", "bill_depth_mm"]);
    assert_eq!(map.classes, ["Adelie", "Chinstrap", "Gentoo"]);
    assert!(
        dots(map).iter().all(|([x, y], _)| (32.0..60.0).contains(x) && (13.0..22.0).contains(y))
    );
    assert!(number(&report.to_json()["test_error"]) < 0.1);

    let asked =
        on(PENGUINS, "Boundary", &[("query", "48,14.5"), ("edits", "add:55,13.5,0")]).unwrap();
    assert_eq!(asked.to_json()["query"]["label"], "Gentoo");
    assert!(apart(dots(figure(&asked, "map")).pop().unwrap().0, [55.0, 13.5]) < 1e-9);
}

#[test]
fn a_column_in_a_small_unit_does_not_drown_the_other() {
    let mut random = prelude::Random::new(5);
    let text = table("grams,metres,kind", 200, |at| {
        let (noise, signal) = (1e4 * random.normal(), (at % 2) as f64 + 0.1 * random.normal());
        format!("{noise},{signal},{}", ["one", "two"][at % 2])
    });
    let error = |pairs| number(&on(&text, "Boundary", pairs).unwrap().to_json()["test_error"]);
    assert!(error(&[]) < 0.05 && error(&[("scale", "none")]) > 0.3);
}

#[test]
fn copies_of_a_row_do_not_flatter_the_held_out_error() {
    let mut random = prelude::Random::new(1);
    let once = table("a,b,class", 400, |_| {
        format!("{},{},{}", random.normal(), random.normal(), random.below(2))
    });
    let twice = format!("{once}{}", once.split_once('\n').unwrap().1);
    let report = on(&twice, "Boundary", &[("k", "1")]).unwrap().to_json();
    assert_eq!(report["train_error"], 0.0);
    assert!(number(&report["test_error"]) > 0.35);
}

#[test]
fn a_parabola_in_years_is_found_in_its_own_units() {
    let truth = |year: f64| 5000.0 + 3.0 * (year - 2000.0).powi(2);
    let text = table("year,sales", 40, |at| format!("{},{}", 1990 + at, truth(1990.0 + at as f64)));
    let report = on(&text, "Polynomial", &[("degree", "2"), ("penalty", "none")]).unwrap();
    let picture = figure(&report, "fit");
    assert_eq!([&picture.x.label, &picture.y.label], ["year", "sales"]);
    assert!(places(layer(picture, "no penalty")).iter().all(|&[x, y]| (y - truth(x)).abs() < 1e-6));
    assert_eq!(places(layer(picture, "held out")).len(), 10);
}

#[test]
fn centres_are_placed_and_reported_in_the_tables_units() {
    let text = table("height,weight", 40, |at| {
        format!("{},{}", [150, 190][at % 2] + at % 3, [50_000, 90_000][at % 2] + at)
    });
    let report = on(&text, "KMeans", &[("centres", "160,60000;180,80000")]).unwrap();
    let centres = places(layer(figure(&report, "clusters"), "centre"));
    assert!(
        apart(centres[0], [151.0, 50_019.0]) < 10.0 && apart(centres[1], [191.0, 90_020.0]) < 10.0
    );
}

#[test]
fn awkward_tables_work_and_say_what_was_done() {
    let spread = |at: usize, by: usize| (at * by % 101) as f64 / 7.0;
    let words = table("sky,wind,play", 30, |at| {
        format!(
            "{},{},{}",
            ["sun", "rain", "fog"][at % 3],
            ["low", "high"][at % 2],
            ["no", "yes"][at / 15]
        )
    });
    let amounts =
        table("a,b,c", 80, |at| format!("{},{},{}", spread(at, 3), spread(at, 17), spread(at, 40)));
    let classes = table("a,b,class", 300, |at| {
        format!("{},{},c{}", spread(at, 3), spread(at / 2, 17), at % 50)
    });
    let long = table("a,b,class", 10_500, |at| {
        format!("{},{},{}", spread(at, 3), spread(at / 101, 17), at % 2)
    });
    for (text, said) in [
        (words, "holds categories"),
        (amounts, "cut at its median"),
        (classes, "joined as one"),
        (long, "10,000 are drawn at random"),
    ] {
        assert!(notes(&on(&text, "Boundary", &[]).unwrap()).contains(said), "{said}");
    }
    for name in LESSONS {
        let constant = table("a,b,class", 12, |at| format!("5,{at},{}", at % 2));
        assert!(!on(&constant, name, &[("x", "a")]).unwrap().to_text().contains("NaN"), "{name}");
    }
}

#[test]
fn a_table_that_cannot_be_drawn_gets_a_message_that_names_the_cause() {
    for name in LESSONS {
        let error = |text: &str, pairs| on(text, name, pairs).unwrap_err().to_string();
        assert!(error(PENGUINS, &[("x", "wingspan")]).contains("wingspan"));
        assert!(error(PENGUINS, &[("x", "year"), ("y", "YEAR")]).contains("--x and --y"));
        assert!(error("a,b,c\n1,2,3\n4,6,8\n", &[]).contains("at least 4"));
        assert!(error("a\n1\n3\n4\n9\n7\n", &[]).contains("no column left"));
    }
}

#[test]
fn the_same_rows_are_held_out_whichever_columns_are_drawn() {
    let classes = |x| {
        let report = on(PENGUINS, "Boundary", &[("x", x), ("y", "body_mass_g")]).unwrap();
        Vec::from_iter(dots(figure(&report, "map")).into_iter().map(|dot| dot.1))
    };
    assert_eq!(classes("bill_length_mm"), classes("flipper_length_mm"));
}

#[test]
fn k_means_looks_for_three_clusters_in_a_table_unless_told() {
    let k = |report: Report| report.fields["centres"].as_array().unwrap().len();
    assert_eq!(k(on(PENGUINS, "KMeans", &[]).unwrap()), 3);
    assert_eq!(k(on(PENGUINS, "KMeans", &[("k", "9")]).unwrap()), 9);
}

#[test]
fn nearest_scores_the_k_that_it_is_given() {
    let exercise = include_str!("../../fixtures/fourteen.csv");
    let errors = |pairs| on(exercise, "Nearest", pairs).unwrap().fields["errors"].clone();
    assert_eq!([errors(&[]), errors(&[("k", "1")]), errors(&[("k", "3")])], [4, 10, 6]);
    let few = on("x,y\n1.5,a\n2.5,a\n7.5,b\n8.5,b\n", "Nearest", &[("k", "7")]);
    assert!(few.unwrap_err().to_string().contains("from 1 to 3"));
}

#[test]
fn the_hint_on_textbook_scaling_goes_once_a_scaling_is_given() {
    let exercise = include_str!("../../fixtures/fourteen.csv");
    let hints = |pairs| notes(&on(exercise, "LeaveOneOut", pairs).unwrap()).contains("textbook");
    assert!(hints(&[]) && !hints(&[("scale", "none")]) && !hints(&[("scale", "standard")]));
}
