//! The tie rules, through the command.

use crate::folder::{Folder, assert_close};
use serde_json::Value;

fn answer(rows: &str, flags: &str) -> Value {
    let line = format!("predict data.csv --use x --scale none {flags}");
    Folder::of(&format!("x,y|{rows}")).json(&line)["predictions"][0].clone()
}

#[test]
fn rows_tied_for_the_last_place_share_it() {
    assert_close(&answer("-3,oak|3,elm|3,elm|3,elm", "--at 0 -k 1")["shares"]["elm"], 0.75);
}

#[test]
fn a_heap_of_tied_rows_does_not_swamp_nearer_ones_unless_asked_to() {
    let rows = format!("1,oak|1,oak|1,oak{}", "|4,elm".repeat(997));
    assert_close(&answer(&rows, "--at 0 -k 4")["shares"]["oak"], 0.75);
    assert_close(&answer(&rows, "--at 0 -k 4 --ties all")["shares"]["oak"], 0.003);
}

#[test]
fn a_level_vote_goes_to_the_nearer_class_then_to_the_first_by_name() {
    let nearer = answer("1,yew|5,ash", "--at 2 -k 2");
    assert!(nearer["label"] == "yew" && nearer["decided_by_tie"] == true);
    assert_eq!(answer("1,yew|5,ash", "--at 3 -k 2")["label"], "ash");
    let line = "predict data.csv --use x --at 3 -k 2";
    assert!(Folder::of("x,y|1,yew|5,ash").prose(line).contains("a tie decided 1 answer"));
}

#[test]
fn rounding_does_not_hide_a_tie() {
    let folder = Folder::of("a,b,c,y|0.1,0.2,0.5,4|0.5,0.2,0.1,8");
    let report =
        folder.json("predict data.csv --at 0,0,0 -k 1 --use a,b,c --scale none --task regress");
    assert_close(&report["predictions"][0]["value"], 6.0);
}

#[test]
fn rows_at_distance_zero_take_the_whole_weighted_vote() {
    let answer = answer("2,1|2,5|2.5,700", "--at 2 -k 3 --weights distance --task regress");
    assert_close(&answer["value"], 3.0);
}

#[test]
fn a_row_is_left_out_by_its_number_and_not_by_its_distance() {
    let folder = Folder::of("x,y|1,oak|1,elm|7,elm|7.5,elm");
    assert_eq!(folder.json("tune data.csv --use x --max-k 1")["curve"][0]["errors"], 2);
    assert_eq!(folder.json("evaluate data.csv --use x -k 1 --scale none --folds loo")["errors"], 2);
}
