//! An error that is reported must be one that new rows would meet.

use crate::folder::{Folder, assert_close, each, fixture};
use prelude::Random;
use serde_json::json;

/// Columns of noise, and a class that has nothing to do with them.
fn noise(rows: usize) -> String {
    let mut random = Random::new(3);
    let mut row =
        |_| format!("|{},{},{}", random.normal(), random.normal(), ["up", "down"][random.below(2)]);
    format!("a,b,class{}", (0..rows).map(&mut row).collect::<String>())
}

#[test]
fn a_fold_is_scored_as_if_its_rows_were_a_test_file() {
    // The far row would change the scaling and the fill, if it were allowed to.
    let rows = ["0,5,1.5", "1,NA,2.5", "2,9,3.25", "4,1,7.5", "900,3,4.5", "5,2,9.5", "7,8,0.5"];
    for flags in ["", "-k 2 --weights distance", "--model ridge --lambda 0.5"] {
        let flags = format!("--use a,b {flags}");
        let held_out = |at: usize| {
            let rest = [&rows[..at], &rows[at + 1..]].concat().join("|");
            let folder = Folder::of(&format!("a,b,y|{rest}"))
                .with("test.csv", &format!("a,b,y|{}", rows[at]));
            folder.json(&format!("evaluate data.csv --test test.csv {flags}"))["mse"]
                .as_f64()
                .unwrap()
        };
        let whole = Folder::of(&format!("a,b,y|{}", rows.join("|")));
        let by_hand = (0..rows.len()).map(held_out).sum::<f64>() / rows.len() as f64;
        assert_close(
            &whole.json(&format!("evaluate data.csv --folds loo {flags}"))["mse"],
            by_hand,
        );
    }
}

#[test]
fn the_one_search_short_cut_gives_what_refitting_gives() {
    for repeats in ["together", "apart"] {
        let line = format!("evaluate iris.csv --scale none -k 4 --folds loo --repeats {repeats}");
        let quick = Folder::new().json(&line);
        let tuned = Folder::new().json(&format!("tune iris.csv --scale none --repeats {repeats}"));
        assert_eq!(quick["errors"], tuned["curve"][3]["errors"]);
        // A column of one category moves no row, but it is fitted, so every fold is too.
        let with_category: String =
            fixture("iris.csv").lines().map(|line| format!("site,{line}|")).collect();
        let line = line.replace("iris.csv", "data.csv --header yes --target class --use 1,2,3,4,5");
        let refitted = Folder::of(&with_category).json(&line);
        assert_eq!(quick["confusion"], refitted["confusion"]);
        assert_eq!(quick["decided_by_tie"], refitted["decided_by_tie"]);
    }
}

#[test]
fn copies_cannot_answer_for_each_other_unless_asked_to() {
    let once = noise(100);
    let folder = Folder::of(&format!("{once}{}", once.trim_start_matches("a,b,class")));
    let errors = |flags: &str| {
        folder.json(&format!("evaluate data.csv -k 1 {flags}"))["errors"].as_u64().unwrap()
    };
    assert!(errors("") > 70 && errors("--folds loo --repeats apart") == 0);
    assert!(folder.prose("tune data.csv").contains("100 rows repeat another"));
}

#[test]
fn rows_that_differ_in_a_column_left_out_are_no_copies_but_a_new_id_hides_none() {
    let rule =
        |rows: &str| Folder::of(rows).json("tune data.csv --use x --target y")["repeats"].clone();
    assert_eq!(rule("x,mass,y|1.5,3.5,a|1.5,4.5,a|2.5,3.5,b|7.5,1.5,b"), "apart");
    assert_eq!(rule("x,mass,y|1.5,3.5,a|1.5,3.5,a|2.5,3.5,b|7.5,1.5,b"), "together");
    assert_eq!(rule("id,x,y|1,1.5,a|2,1.5,a|3,2.5,b|4,7.5,b"), "together");
}

#[test]
fn noise_is_called_no_better_than_guessing() {
    let folder = Folder::of(&noise(200));
    for line in ["evaluate data.csv", "tune data.csv", "evaluate data.csv --model all --folds 2"] {
        let report = folder.prose(line);
        assert!(
            report.contains("no better than guessing") || report.contains("may be luck"),
            "{report}"
        );
    }
    assert!(!folder.text("evaluate wine.csv").contains("\n! "));
}

#[test]
fn a_column_that_gives_the_target_away_is_named() {
    let mut random = Random::new(5);
    let mut row = |_| {
        let (change, other) = (random.normal(), random.normal());
        format!(
            "|{other},{change},{},{}",
            3.0 * change + 1.0,
            if change > 0.0 { "up" } else { "down" }
        )
    };
    let folder =
        Folder::of(&format!("lag,today,price,class{}", (0..300).map(&mut row).collect::<String>()));
    for verb in ["inspect", "tune", "evaluate", "fit -o a.model", "map"] {
        assert!(
            folder
                .prose(&format!("{verb} data.csv --drop price"))
                .contains("\"today\" gives \"class\" away")
        );
    }
    assert!(
        folder.prose("inspect data.csv --target price").contains("\"today\" gives \"price\" away")
    );
    for table in ["iris.csv", "wine.csv", "penguins.csv --target species", "breast_cancer.csv"] {
        assert!(!folder.prose(&format!("inspect {table}")).contains(" away"), "{table}");
    }
}

#[test]
fn a_class_that_training_never_saw_is_an_error_and_not_a_lost_row() {
    let folder =
        Folder::of("x,y|1.5,elm|2.5,elm|8.5,oak").with("test.csv", "y,x|ash,1.4|elm,2|oak,9|?,3");
    let report = folder.json("evaluate data.csv --test test.csv -k 1");
    assert_eq!([&report["rows"], &report["errors"], &report["guess_errors"]], [3, 1, 2]);
    assert_eq!(report["confusion"][0], json!({"truth": "ash", "answer": "elm", "rows": 1}));
    assert!(folder.prose("evaluate data.csv --test test.csv -k 1").contains("never saw \"ash\""));
}

#[test]
fn test_rows_that_were_trained_on_are_pointed_out() {
    let folder =
        Folder::of("x,y|1.5,elm|2.5,elm|8.5,oak").with("test.csv", "x,y|1.5,elm|2.5,oak|8.5,oak");
    assert!(folder.prose("evaluate data.csv --test test.csv").contains("2 match a training row"));
    assert!(folder.prose("evaluate data.csv --test data.csv").contains("! Every test row"));
}

#[test]
fn compared_models_meet_the_same_folds_and_one_failure_sinks_no_other() {
    let folder = Folder::new();
    let all = folder.json("evaluate wine.csv --model all --folds 4 --optimiser sgd --rate 1e9");
    let models = all["models"].as_array().unwrap();
    let of = |name: &str| models.iter().find(|model| model["model"] == name).unwrap();
    assert!(of("network")["failed"].as_str().unwrap().contains("diverged"));
    for name in ["knn", "centroid", "logistic"] {
        assert_eq!(
            of(name)["errors"],
            folder.json(&format!("evaluate wine.csv --model {name} --folds 4"))["errors"]
        );
    }
    assert_eq!(of("centroid")["numbers_kept"], 3 * 13);
}

#[test]
fn a_tiny_table_gets_as_many_folds_as_it_has_rows() {
    let folder = Folder::of("x,y|1.5,a|1.7,a|8.5,b|8.1,b");
    let report = folder.json("evaluate data.csv");
    assert_eq!([&report["folds"], &report["rows"], &report["errors"]], [4, 4, 0]);
    folder.refuses("evaluate data.csv --folds 5", &["5", "from 2 to 4"]);
}

#[test]
fn the_other_scalings_are_what_tune_gives_with_them() {
    let folder = Folder::new();
    let scalings = folder.json("tune wine.csv")["scalings"].clone();
    let alone = |scale| folder.json(&format!("tune wine.csv --scale {scale}"))["errors"].clone();
    assert_eq!(each(&scalings, "errors"), json!(["standard", "range", "none"].map(alone)));
}

#[test]
fn a_rare_target_that_is_given_away_is_found_whatever_its_name() {
    for [usual, rare] in [["no", "yes"], ["ok", "fraud"], ["0.5", "7.5"]] {
        let mut random = Random::new(1);
        let mut row = |at: usize| {
            let (refund, target) = if at % 50 == 7 { (1, rare) } else { (0, usual) };
            format!("|{},{refund},{target}", random.normal())
        };
        let folder =
            Folder::of(&format!("a,refund,y{}", (0..2000).map(&mut row).collect::<String>()));
        assert!(
            folder.prose("inspect data.csv").contains("! \"refund\" gives \"y\" away"),
            "{rare}"
        );
    }
}

#[test]
fn all_the_rows_decide_whether_a_column_gives_the_target_away() {
    // Guessing gets 6,000 wrong, so the line is at 120.
    for (misleading, warns) in [(110, true), (130, false)] {
        let mut random = Random::new(1);
        let mut row = |at: usize| {
            let hint = (at + usize::from(at < misleading)) % 2;
            format!("{},{hint},{}", random.normal(), ["ash", "elm"][at % 2])
        };
        let mut rows: Vec<String> = (0..12_000).map(&mut row).collect();
        for _ in 0..4 {
            let folder = Folder::of(&format!("a,hint,y|{}", rows.join("|")));
            assert_eq!(folder.prose("inspect data.csv").contains("wrong on 12,000 rows"), warns);
            random.shuffle(&mut rows);
        }
    }
}

#[test]
fn a_test_row_is_a_copy_whatever_type_its_numbers_have() {
    let bytes = [1_u8, 2, 3, 4, 9, 8, 7, 6];
    let folder = Folder::new().with_array("u8.npy", &bytes, &[4, 2]).with("y.csv", "y|a|a|b|b");
    let folder = folder.with_array("f32.npy", &bytes.map(f32::from), &[4, 2]);
    let report = folder.prose("evaluate u8.npy --labels y.csv --test f32.npy --test-labels y.csv");
    assert!(report.contains("! Every test row"), "{report}");
}

#[test]
fn every_verb_says_what_it_assumed_of_a_second_table() {
    let folder = Folder::of("a,b,y|1.5,2.5,elm|2.5,1.5,elm|8.5,9.5,oak")
        .with("other.csv", "a;b;y|1,25;2,5;elm|8,25;9,5;oak");
    for line in [
        "evaluate data.csv --test other.csv",
        "cluster data.csv -k 2 --init other.csv",
        "predict data.csv other.csv",
        "search data.csv other.csv -k 1",
    ] {
        let report = folder.text(line);
        let mut notes = report.lines().filter(|line| line.starts_with("- other.csv: "));
        assert!(notes.any(|note| note.contains("comma")), "{report}");
    }
}

#[test]
fn a_network_is_warned_of_a_large_value_in_the_last_row() {
    let folder = Folder::of(&format!("{}|5000,1,up", noise(300)));
    let report = folder.prose("fit data.csv --model network --scale none --epochs 1 -o a.model");
    assert!(report.contains("as large as 5000"));
}

#[test]
fn answers_for_the_training_rows_are_called_flattering() {
    let folder = Folder::of(&noise(30)).with("new.csv", &noise(30).replace("0.", "1."));
    folder.text("fit data.csv -o a.model");
    let warns =
        |file| folder.prose(&format!("predict a.model {file}")).contains("training rows, so");
    assert!(warns("data.csv") && !warns("new.csv"));
}

#[test]
fn tune_says_how_to_get_a_textbooks_answer_unless_a_scaling_is_given() {
    let hints = |flags| Folder::new().prose(&format!("tune {flags}")).contains("textbook");
    assert!(hints("fourteen.csv") && !hints("fourteen.csv --scale standard") && !hints("wine.csv"));
}
