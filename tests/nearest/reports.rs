//! The main reports, as their reader sees them.

use crate::folder::Folder;
use prelude::Random;

#[test]
fn the_main_reports_are_stable() {
    let folder = Folder::new();
    for (name, line) in [
        ("inspect", "inspect penguins.csv --target species"),
        ("tune", "tune wine.csv"),
        ("evaluate", "evaluate penguins.csv --target sex"),
        ("evaluate_amounts", "evaluate penguins.csv --target body_mass_g --model ridge"),
        ("compare", "evaluate iris.csv --model all --folds 5"),
        ("fit", "fit penguins.csv --target body_mass_g --model lasso -o mass.model"),
        ("predict", "predict mass.model models/new.csv"),
        ("explain", "predict fourteen.csv --at 8,8 -k 1 --scale none --explain"),
        ("search", "search iris.csv --at 6,3,4.8,1.7 -k 4"),
        ("cluster", "cluster iris.csv -k 3"),
        ("map", "map iris.csv --use petal_length,petal_width"),
        ("help", "--help"),
    ] {
        insta::assert_snapshot!(name, folder.text(line), line);
    }
}

#[test]
fn reports_stay_short_with_many_classes_and_columns() {
    let (mut random, classes, width) = (Random::new(1), 150, 400);
    let values: Vec<f32> = (0..2 * classes * width).map(|_| random.normal() as f32).collect();
    let labels: Vec<i64> = (0..2 * classes as i64).map(|row| row / 2).collect();
    let folder = Folder::new().with_array("x.npy", &values, &[2 * classes, width]);
    let folder = folder.with_array("y.npy", &labels, &[2 * classes]).with_array(
        "q.npy",
        &values[..width],
        &[1, width],
    );
    for job in
        ["inspect", "tune", "evaluate --folds 2", "map", "cluster -k 100", "predict -k 3 --explain"]
    {
        let new = if job.starts_with("predict") { "q.npy" } else { "" };
        let text = folder.text(&format!("{job} x.npy {new} --labels y.npy --task classify"));
        let widest = text.lines().map(|line| line.chars().count()).max().unwrap();
        assert!(text.lines().count() < 100 && widest < 170, "{job}\n{text}");
    }
}

#[test]
fn every_verb_has_examples_and_completions() {
    let folder = Folder::new();
    let script = folder.text("completions fish");
    for verb in ["inspect", "tune", "evaluate", "fit", "predict", "search", "cluster", "map"] {
        assert!(
            folder
                .text(&format!("{verb} --help"))
                .contains(&format!("Examples:\n  nearest {verb} "))
        );
        assert!(script.contains(verb));
    }
}
