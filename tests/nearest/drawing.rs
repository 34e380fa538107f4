//! What the figures show.

use crate::folder::Folder;
use prelude::Random;

/// The words of the picture that a command draws.
fn labels(folder: &Folder, line: &str) -> Vec<String> {
    folder.text(&format!("{line} --plot picture.svg"));
    let svg = folder.read("picture.svg");
    let words = svg.split("</text>").filter_map(|before| before.rsplit('>').next());
    words.map(String::from).collect()
}

#[test]
fn a_large_map_draws_every_class_however_the_rows_are_ordered() {
    let mut random = Random::new(1);
    let mut row = |at: usize| {
        let (x, y) = (random.normal() + 9.0 * (at % 2) as f64, random.normal());
        format!("{x:.4},{y:.4},{}", ["ash", "elm"][at % 2])
    };
    let mut rows: Vec<String> = (0..6000).map(&mut row).collect();
    let drawn = |rows: &[String]| {
        Folder::of(&format!("a,b,y|{}", rows.join("|"))).text("map data.csv -k 1")
    };
    let in_turn = drawn(&rows);
    assert!(in_turn.contains("o· ash   x░ elm"), "{in_turn}");
    rows.sort_by_key(|row| row.ends_with("elm"));
    assert_eq!(drawn(&rows), in_turn);
}

#[test]
fn the_principal_axes_of_a_wide_array_do_not_follow_row_order() {
    let (mut random, width) = (Random::new(1), 10_000);
    let mut row =
        |at: usize| Vec::from_iter((0..width).map(|_| (random.below(100) + 9 * (at % 2)) as u8));
    let mut rows: Vec<(Vec<u8>, u8)> = (0..400).map(|at| (row(at), at as u8 % 2)).collect();
    let notes = |rows: &[(Vec<u8>, u8)]| {
        let (values, classes): (Vec<_>, Vec<u8>) = rows.iter().cloned().unzip();
        let folder = Folder::new().with_array("x.npy", &values.concat(), &[400, width]);
        let report = folder.with_array("y.npy", &classes, &[400]).json("map x.npy --labels y.npy");
        (report["errors"].clone(), report["blocks"].clone())
    };
    let in_turn = notes(&rows);
    rows.sort_by_key(|row| row.1);
    assert_eq!((in_turn.0.as_u64(), notes(&rows)), (Some(0), in_turn));
}

#[test]
fn a_value_that_most_rows_share_fills_one_band_of_a_map() {
    let bands = |target: fn(usize) -> usize| {
        let row = |at: usize| format!("|{}.5,{}.5,{}", at / 10, at * 7 % 10, target(at));
        let folder = Folder::of(&format!("a,b,y{}", (0..100).map(row).collect::<String>()));
        let mut labels = labels(&folder, "map data.csv --task regress -k 1");
        labels.retain(|it| ["at most ", " to ", "over "].iter().any(|word| it.contains(word)));
        labels
    };
    let low = bands(|at| at.saturating_sub(79));
    assert_eq!(low, ["at most 0", "0 to 5", "5 to 10", "10 to 15", "over 15"]);
    assert_eq!(bands(|at| at.min(10)), ["at most 9", "over 9"]);
}

#[test]
fn a_model_too_large_for_a_trial_is_saved_and_has_a_figure() {
    let values = Vec::from_iter((0..66_000).map(|at| (at * 7919 % 10_007) as f32));
    let folder = Folder::new().with_array("x.npy", &values, &[33_000, 2]);
    let folder = folder.with_array("y.npy", &[0_u8, 1].repeat(16_500), &[33_000]);
    let drawn = labels(&folder, "fit x.npy --labels y.npy -k 1 -o big.model");
    assert!(drawn.contains(&"Rows in each class".into()));
    assert_eq!(labels(&folder, "inspect big.model"), drawn);
}

#[test]
fn a_histogram_of_only_the_first_rows_says_so() {
    let values = Vec::from_iter((0..100_001).map(|at| at as f32));
    let folder = Folder::new().with_array("x.npy", &values, &[values.len(), 1]);
    let drawn = labels(&folder, "search x.npy -k 1 -o rows.npy");
    assert!(drawn.iter().any(|it| it.starts_with("In the first 100,000 rows")), "{drawn:?}");
}

#[test]
fn a_map_says_what_chose_lambda() {
    let report = Folder::new().prose("map penguins.csv --target body_mass_g --model ridge");
    assert!(report.contains("; cross-validation chose lambda."));
}
