//! New rows: matched by name, given back whole and in order, and explained.

use crate::folder::{Folder, assert_close, each};
use serde_json::json;

const TREES: &str = "height,bark,sort|1.5,smooth,ash|2.5,smooth,ash||8.25,rough,oak|9.75,rough,oak";

#[test]
fn new_rows_are_matched_by_name_in_any_case_and_order() {
    let folder = Folder::of(&format!("colour,y{}", "|red,A|green,B|blue,C".repeat(3)));
    let folder = folder.with("new.csv", "note,COLOUR|first, Green |second,red");
    assert_eq!(
        each(&folder.json("predict data.csv new.csv -k 1")["predictions"], "label"),
        json!(["B", "A"])
    );
}

#[test]
fn the_csv_keeps_the_users_rows_and_columns_and_their_text_stays_text() {
    let new = "id,bark,note,height|007,rough,=SUM(A1),9|008,,\"a, b\",1.50|009,smooth,,";
    let folder = Folder::of(TREES).with("new.csv", new);
    let line = "predict data.csv new.csv --target sort -k 1";
    folder.text(&format!("{line} -o out.csv"));
    let wanted = "id,bark,note,height,predicted sort,share ash,share oak\n007,rough,'=SUM(A1),9,oak,0,1\n\
                  008,,\"a, b\",1.50,ash,1,0\n009,smooth,,,ash,1,0\n";
    assert_eq!(folder.read("out.csv"), wanted);
    assert_eq!(folder.text(&format!("{line} -o -")), wanted);
    assert_eq!(
        each(&folder.json(&format!("{line} -o both.csv"))["predictions"], "label"),
        json!(["oak", "ash", "ash"])
    );
    assert_eq!(folder.read("both.csv"), wanted);

    folder.text("predict data.csv out.csv --target sort -k 1 -o again.csv");
    assert!(folder.read("again.csv").contains("share oak,predicted sort (2),share ash (2)"));
}

#[test]
fn an_explanation_gives_lines_original_units_distances_and_say() {
    let folder = Folder::of(TREES);
    folder.text("fit data.csv --target sort --use height -k 3 --scale range -o trees.model");
    let answer = &folder.json("predict trees.model --at 7 --explain")["predictions"][0];
    let neighbours = &answer["neighbours"];
    // Line 4 of the file is empty.
    assert_eq!(each(neighbours, "line"), json!([5, 6, 3]));
    assert_eq!(each(&each(neighbours, "features"), "height"), json!([8.25, 9.75, 2.5]));
    assert_close(&neighbours[0]["distance"], 1.25 / 8.25);
    assert_close(&neighbours[2]["say"], 1.0 / 3.0);
    assert_close(&answer["margin"], 1.0 / 3.0);
    let text = folder.prose("predict trees.model --at 7 --explain");
    assert!(text.contains("oak won with 66.7% of the vote, to 33.3% for ash"), "{text}");
}

#[test]
fn a_file_of_many_pieces_comes_back_whole_in_every_form() {
    const ROWS: usize = 45_000;
    let row = |row: usize| format!("|{row},{},{}", "padding ".repeat(13), [1, 9][row % 2]);
    let folder = Folder::of(TREES)
        .with("new.csv", &format!("id,note,height{}", (0..ROWS).map(row).collect::<String>()));
    let line = "predict data.csv new.csv --target sort --use height -k 1";
    let labels = each(&folder.json(&format!("{line} -o out.csv"))["predictions"], "label");
    assert_eq!(labels, (0..ROWS).map(|row| ["ash", "oak"][row % 2]).collect::<serde_json::Value>());
    let csv = folder.read("out.csv");
    let ids =
        csv.lines().skip(1).map(|line| line.split(',').next().unwrap().parse::<usize>().unwrap());
    assert!(ids.eq(0..ROWS));
    let text = folder.text(line);
    assert_eq!(text.matches("padding padding padding pad...").count(), ROWS);
    assert!(text.contains("Answered 45,000 rows"));
}

#[test]
fn among_many_classes_only_those_with_a_share_are_listed() {
    let rows: String = (0..60).map(|row| format!("|{row}.5,c{}", row / 2)).collect();
    let folder = Folder::of(&format!("x,class{rows}"));
    let report = folder.json("predict data.csv --at 11 -k 2 -o out.csv");
    assert_eq!(report["predictions"][0]["shares"], json!({"c5": 1.0}));
    assert_eq!(folder.read("out.csv"), "x,predicted class,share\n11,c5,1\n");
}

#[test]
fn a_table_a_model_and_new_rows_can_each_come_down_a_pipe() {
    let folder = Folder::of(TREES).with("new.csv", "height|9");
    folder.text("fit data.csv --target sort --use height -k 1 -o trees.model");
    let jobs = [
        ("- new.csv --target sort --use height -k 1", "data.csv"),
        ("- new.csv", "trees.model"),
        ("trees.model -", "new.csv"),
    ];
    for (arguments, piped) in jobs {
        let input = std::fs::File::open(folder.path(piped)).unwrap();
        let output =
            folder.command(&format!("predict {arguments} -o -")).stdin(input).output().unwrap();
        assert!(
            String::from_utf8(output.stdout).unwrap().ends_with("\n9,oak,0,1\n"),
            "{arguments}"
        );
    }
}

#[test]
fn a_voter_is_shown_with_the_digits_that_its_file_has() {
    let folder = Folder::of("price,y|1234567.25,a|17.5,b")
        .with_array("x.npy", &[0.1_f32, 7.3], &[2, 1])
        .with_array("y.npy", &[0_u8, 1], &[2]);
    let voter = |data| folder.prose(&format!("predict {data} -k 1 --explain"));
    assert!(voter("data.csv --at 1234000").contains(" a 1234567.25 "));
    assert!(voter("x.npy --labels y.npy --at 0").contains(" 0 0.1 The vote"));
}

#[test]
fn flags_and_points_may_be_spelt_as_the_lessons_spell_them() {
    let folder = Folder::new();
    for (verb, own, other) in [
        ("predict fourteen.csv", "-k 1 --at 8,1", "--k 1 --at '(8, 1)'"),
        ("search fourteen.csv", "-k 2", "--k 2"),
        ("cluster fourteen.csv", "-k 2 --init random", "--k 2 --start random"),
        ("evaluate fourteen.csv --model network", "--optimiser sgd", "--optimiser plain"),
    ] {
        let run = |flags| folder.json(&format!("{verb} {flags}"));
        assert_eq!(run(own), run(other), "{other}");
    }
    folder.refuses("tune fourteen.csv --k 3", &["--max-k", "-k 3 --folds loo"]);
    folder.refuses("predict fourteen.csv", &["a file of new rows", "--at"]);
}

#[test]
fn a_saved_model_leaves_its_training_notes_to_inspect() {
    let folder = Folder::new();
    folder.text("fit fourteen.csv -o a.model");
    let tells = |line| folder.prose(line).contains("Scaling is standard");
    assert!(tells("inspect a.model") && tells("predict fourteen.csv --at 8,1"));
    assert!(!tells("predict a.model --at 8,1"));
}
