//! Bad input gets a message that names the cause, and a flag that would do nothing is refused.

use crate::folder::Folder;

#[test]
fn a_flag_that_does_nothing_for_the_verb_or_the_model_is_refused() {
    let folder = Folder::new();
    folder.text("fit iris.csv -o iris.model");
    for (line, flag) in [
        ("inspect iris.csv -k 3", "-k"),
        ("tune iris.csv -k 3", "-k"),
        ("tune iris.csv --model ridge", "ridge"),
        ("cluster iris.csv -k 3 --metric cosine", "--metric"),
        ("cluster iris.csv -k 150 --init iris.csv --restarts 4", "--restarts"),
        ("search iris.csv -k 3 --weights distance", "--weights"),
        ("search iris.csv -k 3 --recall 0.9", "--recall"),
        ("evaluate iris.csv --hidden 8", "--hidden"),
        ("evaluate iris.csv --model centroid -k 3", "-k"),
        ("evaluate iris.csv --model logistic --metric cosine", "--metric"),
        ("evaluate iris.csv -k 3 --max-k 9", "--max-k"),
        ("evaluate iris.csv --test iris.csv --folds 3", "--folds"),
        ("evaluate iris.csv --target 1 --model all --prototypes 2", "--prototypes"),
        ("fit iris.csv --model all -o a.model", "--model all"),
        ("predict iris.model iris.csv -k 3", "-k"),
        ("predict iris.model iris.csv --scale none", "--scale"),
        ("predict iris.csv iris.csv --model logistic --explain", "--explain"),
        ("tune iris.model", "saved model"),
        ("predict iris.csv iris.model", "model first"),
    ] {
        folder.refuses(line, &[flag]);
    }
}

#[test]
fn a_model_for_the_other_task_is_refused_with_the_way_out() {
    let folder = Folder::new();
    folder.refuses("evaluate digits.csv --model ridge", &["ridge", "--task regress"]);
    folder.refuses("evaluate iris.csv --target 1 --model lvq", &["lvq", "lasso"]);
}

#[test]
fn numbers_out_of_range_are_quoted() {
    let folder = Folder::of("x,y|1.5,A|2.5,B|4.5,B");
    folder.refuses("predict data.csv --at 1 -k 25", &["25", "3 rows"]);
    folder.refuses("search data.csv -k 3", &["3", "2 other rows"]);
    folder.refuses("cluster data.csv -k 4", &["4", "3 distinct"]);
    folder.refuses("evaluate data.csv -k 3", &["3", "a fold leaves only 2 rows"]);
    folder.refuses("evaluate data.csv -k 0", &["0"]);
    folder.refuses("evaluate data.csv --folds 1", &["from 2"]);
    folder.refuses("evaluate data.csv --model network --dropout 1", &["dropout"]);
    folder.refuses("evaluate data.csv --model logistic --lambda -1", &["lambda", "-1"]);
    folder.refuses("predict data.csv --at 1,2", &["2 values", "\"x\""]);
    Folder::of("x,y|1.5,A").refuses("tune data.csv --use x", &["one distinct row"]);
}

#[test]
fn a_model_too_large_to_hold_is_refused_before_it_is_made() {
    let folder = Folder::new();
    folder.refuses("fit wine.csv --target 1 --model ridge --degree 40 -o a.model", &["limit"]);
    folder.refuses(
        "fit wine.csv --model network --hidden 4000000000,4000000000 -o a.model",
        &["limit"],
    );
}

#[test]
fn a_bad_row_is_named_by_its_line_in_the_file() {
    let numbers: String =
        (0..30).map(|row| format!("|{}.5,{}", row * 7 % 23, ["A", "B"][row % 2])).collect();
    Folder::of(&format!("x,y{numbers}|roughly 9,A"))
        .refuses("tune data.csv", &["line 32", "roughly 9"]);
    let folder = Folder::of("a,b,y|1.5,2,A|3,1,?|0,0,B|2,2,B");
    folder.refuses("evaluate data.csv --metric cosine", &["data.csv, line 4"]);
    let folder = Folder::of("x,y|0.5,1.5|1.5,2.5|2.5,9.5|3.5,4.5").with("new.csv", "x|1|1e100");
    folder
        .refuses("predict data.csv new.csv --model ridge --degree 3 --use x", &["new.csv, line 3"]);
}

#[test]
fn a_target_that_is_unclear_or_misspelt_gets_suggestions() {
    let folder = Folder::new();
    folder.refuses("tune penguins.csv", &["--target", "species"]);
    folder.refuses("tune penguins.csv --target spceies", &["species"]);
    folder.refuses("tune missing.csv", &["missing.csv"]);
    folder.refuses("predict iris.csv missing.csv", &["missing.csv"]);
}
