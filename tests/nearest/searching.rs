//! `search` and `cluster`.

use crate::folder::{Folder, assert_close, each};
use serde_json::json;

#[test]
fn distances_are_exact_at_a_large_offset() {
    let folder = Folder::of("x|1800000000|1800000002|1800000009").with("new.csv", "x|1800000003");
    let found = &folder.json("search data.csv new.csv -k 3 --use x --scale none")["neighbours"][0];
    assert_eq!(
        (each(found, "row"), each(found, "distance")),
        (json!([1, 0, 2]), json!([1.0, 3.0, 6.0]))
    );
}

#[test]
fn every_exact_index_gives_the_first_rows_of_a_heap_of_equals() {
    let folder = Folder::of(&format!("x{}", "|5|6|7|8".repeat(20_000)));
    for index in ["auto", "scan", "kd", "ball"] {
        let report = folder.json(&format!("search data.csv --at 7.1 -k 3 --use x --index {index}"));
        assert_eq!(each(&report["neighbours"][0], "row"), json!([2, 6, 10]), "{index}");
    }
}

#[test]
fn with_no_queries_each_row_is_sought_among_the_others() {
    let folder = Folder::new().with_array("x.npy", &[0.0_f32, 1.0, 1.0, 5.0], &[4, 1]);
    let folder = folder.with_array("wanted.npy", &[1_i64, 2, 2, 0, 1, 0, 1, 2], &[4, 2]);
    assert!(folder.json("search x.npy -k 2 -o rows.npy").get("neighbours").is_none());
    assert_eq!(folder.bytes("rows.npy"), folder.bytes("wanted.npy"));
    folder.text("search x.npy -k 1 -o rows.csv");
    assert_eq!(
        folder.read("rows.csv"),
        "query,rank,row,distance\n0,1,1,1\n1,1,2,0\n2,1,1,0\n3,1,1,4\n"
    );
    let folder = folder.with("names.csv", "name|zero|one|uno|five");
    assert!(folder.prose("search x.npy --at 4.5 -k 1 --show names.csv").contains("0 1 3 0.5 five"));
}

#[test]
fn rows_without_a_target_keep_their_numbers() {
    let report = Folder::of("x,class|1.5,?|5.5,a|9.5,b").json("search data.csv --at 1 -k 2");
    assert_eq!(each(&report["neighbours"][0], "row"), json!([0, 1]));
}

#[test]
fn an_approximate_index_reports_the_recall_that_it_reached() {
    for job in [
        "search digits.csv -k 5 -o rows.npy",
        "tune digits.csv --max-k 3",
        "evaluate digits.csv -k 3 --folds 2",
    ] {
        for index in ["lsh", "approximate"] {
            let report = Folder::new().json(&format!("{job} --index {index} --recall 0.9"));
            assert!(report["recall"].as_f64().is_some_and(|recall| recall > 0.8), "{job} {index}");
        }
    }
}

#[test]
fn k_means_finds_the_known_best_clusters_of_iris() {
    let report = Folder::new().json("cluster iris.csv -k 3 --scale none --restarts 30");
    // scikit-learn's inertia for this table.
    assert_close(&report["inertia"], 78.851_441_426_146);
    let mut sizes: Vec<u64> = serde_json::from_value(report["sizes"].clone()).unwrap();
    sizes.sort_unstable();
    assert_eq!(sizes, [38, 50, 62]);
}

#[test]
fn centres_go_in_and_come_out_in_the_columns_own_units() {
    let folder = Folder::of("size,mass|0.5,100|2.5,300|10.5,900|12.5,700")
        .with("start.csv", "mass,size|800,9|0,0");
    let report = folder.json("cluster data.csv -k 2 --init start.csv -o out.csv");
    assert_eq!(report["centres"], json!([[11.5, 800.0], [1.5, 200.0]]));
    assert_eq!(
        folder.read("out.csv"),
        "size,mass,cluster\n0.5,100,1\n2.5,300,1\n10.5,900,0\n12.5,700,0\n"
    );
}
